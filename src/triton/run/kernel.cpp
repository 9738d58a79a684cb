#include "triton/run/kernel.h"

#include <set>

#include "backends/select.h"
#include "base/immortal.h"
#include "runtime/streams/stream_calls.h"
#include "triton/ir/reader.h"
#include "triton/lower/translate.h"
#include "triton/run/grid.h"
#include "triton/run/services.h"
#include "triton/wheel/binary.h"
#include "triton/wheel/cache.h"

namespace foothill::triton {
namespace {

struct LastingNames : std::set<std::string> {};

const char* lasting(const runtime::Lock& /*lock*/, const std::string& name) {
  return immortal<LastingNames>().insert(name).first->c_str();
}

std::string detailsOf(const LoadedKernel& kernel, const Arguments& arguments) {
  std::string text = format("grid=({}, {}, {})", arguments.grid[0], arguments.grid[1], arguments.grid[2]);
  for (const Value& parameter : kernel.program.parameters)
    text += format(" {}:{}", parameter.name, parameter.type.text);
  return text;
}

}  // namespace

std::shared_ptr<const LoadedKernel> loadKernel(std::string_view binary) {
  const Binary parts = unpacked(binary);
  if (!backends::computesInHostMemory())
    reject("a Triton kernel runs on the host, which cannot reach this backend's memory");
  const Module module = readModule(parts.ir);
  Program program = translate(module);

  // The wheel writes its metadata only after the binary.
  fs::path file = findInCache(cacheFolder(), program.name, ".npubin", binary);
  if (file.empty()) file = findInCache(parts.cache, program.name, ".npubin", binary);
  const std::optional<std::string> metadata = file.empty() ? std::nullopt : readFile(file.replace_extension(".json"));
  if (!metadata) {
    reject("the metadata of {}, which says how it is launched, is not in Triton's cache, {}", program.name,
           cacheFolder().string());
  }
  ArgumentLayout layout(module, program, *metadata);
  std::vector<Routine> routines;
  routines.reserve(program.sites.size());
  for (const Site& site : program.sites) routines.push_back(routineOf(site.service));
  Library library(program, file.parent_path().parent_path() / "foothill");

  const runtime::Lock lock;
  const char* const name = lasting(lock, program.name);
  std::vector<const char*> parameterNames;
  parameterNames.reserve(program.parameters.size());
  for (const Value& parameter : program.parameters) {
    parameterNames.push_back(
        lasting(lock, parameter.name.empty() ? format("argument {}", parameterNames.size()) : parameter.name));
  }
  return std::make_shared<LoadedKernel>(LoadedKernel{std::move(program), std::move(layout), std::move(library),
                                                     std::move(routines), name, std::move(parameterNames)});
}

void launchKernel(const std::shared_ptr<const LoadedKernel>& kernel, uint32_t blocks, std::span<const std::byte> buffer,
                  aclrtStream stream) {
  Arguments arguments = kernel->layout.read(buffer, blocks);
  runtime::CompiledKernel work;
  for (size_t index = 0; index < arguments.values.size(); ++index) {
    if (kernel->program.parameters[index].type.element == Element::kPointer)
      work.pointers.push_back(arguments.values[index]);
  }
  if (!settings().tracePath.empty()) work.details = detailsOf(*kernel, arguments);
  work.run = [kernel, arguments = std::move(arguments)](const runtime::KernelTurn& turn) {
    runGrid(*kernel, arguments, turn);
  };
  runtime::Lock lock;
  dispatch(lock, *runtime::ownStream(lock, stream), {kernel->name, std::move(work)});
}

}  // namespace foothill::triton
