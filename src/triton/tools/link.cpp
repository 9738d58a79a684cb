#include "triton/tools/link.h"

#include <sstream>

#include "triton/ir/reader.h"
#include "triton/ir/scanner.h"
#include "triton/lower/translate.h"
#include "triton/wheel/binary.h"
#include "triton/wheel/cache.h"

namespace foothill::triton {
namespace {

constexpr std::string_view kTestedVersion = "3.6.0.post4";

// The wheel puts its own triton/backends/ascend/bishengir/bin first on the PATH of its compiler.
fs::path testedPackage() {
  fs::path package = findProgram("bishengir-compile");
  for (int level = 0; level < 5; ++level) package = package.parent_path();
  std::string version = "of an unknown version";
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(package.parent_path(), absent)) {
    constexpr std::string_view kPrefix = "triton_ascend-";
    const std::string stem = entry.path().stem();
    if (entry.path().extension() == ".dist-info" && stem.starts_with(kPrefix)) version = stem.substr(kPrefix.size());
  }
  if (version != kTestedVersion) rejectVersion(version);
  return package;
}

std::string tritonIrBehind(const std::string& lowered) {
  constexpr std::string_view kFunction = "func.func @";
  for (size_t at = 0; (at = lowered.find(kFunction, at)) != std::string::npos;) {
    at += kFunction.size();
    const std::string_view name = Scanner(std::string_view(lowered).substr(at)).word();
    fs::path found = findInCache(cacheFolder(), name, ".ttadapter", lowered);
    if (isOverridden(name, ".ttadapter"))
      reject("Foothill runs a kernel's Triton IR, so only a .ttir file can override it");
    if (const auto ir = found.empty() ? std::nullopt : readFile(found.replace_extension(".ttir"))) return *ir;
  }
  reject(
      "the kernel's Triton IR is not in {}. Foothill needs Triton's ordinary cache, without TRITON_STORE_BINARY_ONLY",
      cacheFolder().string());
}

std::vector<std::string> linesOf(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

// triton-opt cannot read all that the wheel writes. Its complaint begins with the input and a line of that.
[[noreturn]] void rejectUnread(const std::vector<std::string>& lines, const fs::path& input,
                               const std::string& complaint) {
  const size_t number =
      complaint.starts_with(input.string()) ? std::atol(complaint.c_str() + input.string().size() + 1) : 0;
  const size_t location = number > 0 && number <= lines.size() ? lines[number - 1].rfind(" loc(") : std::string::npos;
  if (location == std::string::npos) reject("triton-opt cannot read the kernel's IR: {}", complaint);
  const std::string& line = lines[number - 1];
  Scanner scanner(line);
  if (scanner.sees("%")) {
    scanner.upTo("=");
    scanner.take("=");
  }
  std::string alone = format("\"\"() : () -> (){}\n", line.substr(location));
  for (const std::string& other : lines) {
    if (other.starts_with("#loc")) alone += other + '\n';
  }
  reject("{}: the kernel cannot run, because of {}: Foothill has no translation of it",
         readModule(alone).locations.at(0), scanner.word());
}

std::string inGenericForm(const std::string& ir, const fs::path& package, const fs::path& folder) {
  std::vector<std::string> lines = linesOf(ir);
  std::erase_if(lines, [](const std::string& line) {
    return Scanner(line).sees("llvm.intr.assume") || Scanner(line).sees("\"llvm.intr.assume");
  });
  std::string text;
  for (const std::string& line : lines) text.append(line) += '\n';
  const TemporaryFolder work(folder);
  writeFile(work / "kernel.ttir", text);
  const std::string complaint = runCommand({package / "_C" / "triton-opt", "--mlir-print-op-generic",
                                            "--mlir-print-debuginfo", work / "kernel.ttir", "-o", work / "generic"},
                                           work / "log");
  std::string generic = readFile(work / "generic").value_or("");
  if (generic.empty()) rejectUnread(lines, work / "kernel.ttir", complaint);
  // What has no location of its own is given its place in the input, which is about to go.
  const std::string input = work / "kernel.ttir";
  for (size_t at = 0; (at = generic.find(input, at)) != std::string::npos;)
    generic.replace(at, input.size(), "<stdin>");
  return generic;
}

}  // namespace

void rejectVersion(std::string_view version) {
  reject(
      "this is triton-ascend {}, but Foothill was tested only with {}. The layout of a launch is private to that "
      "wheel, so another could give wrong results",
      version, kTestedVersion);
}

void linkKernel(const fs::path& output) {
  const fs::path package = testedPackage();
  const fs::path folder = output.parent_path();
  // With compile_mode="simt_only" the chip's compiler is given the Triton IR itself.
  const std::optional<std::string> direct = readFile(folder / "kernel.ttir.mlir");
  const std::optional<std::string> input = direct ? direct : readFile(folder / "kernel.ttadapter.mlir");
  if (!input) reject("there is no Triton kernel in {}, and Foothill compiles no other", folder.string());
  const Binary binary{cacheFolder(), digestOf(*input),
                      inGenericForm(direct ? *input : tritonIrBehind(*input), package, folder)};
  // Loading translates it again, but only here does a refusal reach Python as an exception.
  translate(readModule(binary.ir));
  writeFile(output, packed(binary));
}

}  // namespace foothill::triton
