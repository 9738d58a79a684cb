// The toolkit's `bisheng` and `ld.lld`, which the wheel's compiler calls for its last two steps. The first leaves
// placeholders for the chip's machine code, and the second writes a binary that Foothill can load.
#include <algorithm>
#include <cstdio>

#include "triton/ir/ir.h"
#include "triton/tools/link.h"

namespace foothill::triton {
namespace {

void runTool(const std::string& name, const std::vector<std::string>& arguments) {
  const auto has = [&](std::string_view argument) { return std::ranges::find(arguments, argument) != arguments.end(); };
  if (has("-print-targets") || has("--print-targets")) {
    std::puts("hiipu64");
    return;
  }
  if (has("--version")) {
    std::printf("%s of Foothill %s\n", name.c_str(), FOOTHILL_VERSION);
    return;
  }
  const auto option = std::ranges::find(arguments, "-o");
  const bool links = name == "ld.lld";
  const auto isOfTriton = [](const std::string& argument) {
    return argument.ends_with(".ll") || argument == "aicorelinux";
  };
  if (option == arguments.end() || option + 1 == arguments.end() || std::ranges::none_of(arguments, isOfTriton)) {
    reject("this {} serves only Triton's compiler, and makes no machine code for a chip", name);
  }
  const fs::path output = fs::absolute(option[1]);
  if (links && !has("-r")) return linkKernel(output);
  // Without its library for the host, the wheel asks for no workspace and no locks.
  if (output.extension() != ".so") writeFile(output, "placeholder\n");
}

}  // namespace
}  // namespace foothill::triton

int main(int count, char** arguments) try {
  foothill::triton::runTool(std::filesystem::path(arguments[0]).filename(), {arguments + 1, arguments + count});
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "foothill: error: %s\n", error.what());
  return 1;
}
