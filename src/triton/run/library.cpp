#include "triton/run/library.h"

#include <dlfcn.h>
#include <sys/utsname.h>

#include "kernels/cpu/targets.h"
#include "triton/wheel/binary.h"

namespace foothill::triton {
namespace {

// The wheel needs one of these for its launcher. It prefers clang++, but g++ makes the faster loops.
std::string compiler() {
  if (const std::string_view chosen = variable("CC"); !chosen.empty()) return std::string(chosen);
  return findProgram("g++").empty() ? "clang++" : "g++";
}

// A kernel that is unrolled beyond this would keep the compiler for half a second.
constexpr size_t kMostTunedBytes = size_t{96} << 10;

// Nothing is fused or reordered, so that the processor changes no result.
std::vector<std::string> optionsFor(const Program& program) {
  std::vector<std::string> all{"-xc",
                               program.source.size() > kMostTunedBytes ? "-O1" : "-O2",
                               "-ftree-vectorize",
                               "-ffp-contract=off",
                               "-fno-math-errno",
                               "-fno-trapping-math",
                               "-fno-strict-aliasing",
                               "-w",
                               "-pipe",
                               "-fPIC",
                               "-shared",
                               "-nostdlib"};
  const Isa isa = kernels::cpu::activeIsa();
  if (isa >= Isa::kSse4) all.emplace_back("-msse4.2");
  if (isa >= Isa::kAvx2) all.insert(all.end(), {"-mavx2", "-mfma"});
  if (isa >= Isa::kAvx512)
    all.insert(all.end(), {"-mavx512bw", "-mavx512dq", "-mavx512vl", "-mprefer-vector-width=512"});
  if (settings().check != CheckMode::kOff) all.emplace_back("-DCHECKED");
  return all;
}

}  // namespace

Library::Library(const Program& program, const fs::path& folder) {
  std::vector<std::string> command = optionsFor(program);
  utsname system{};
  uname(&system);
  std::string recipe = system.machine;
  for (const std::string& option : command) recipe += option;
  const fs::path cached = folder / (digestOf(recipe + program.source) + ".so");
  if (open(cached)) return;

  const TemporaryFolder work(folder);
  writeFile(work / "kernel.c", program.source);
  command.insert(command.begin(), compiler());
  command.insert(command.end(), {work / "kernel.c", "-o", work / "kernel.so", "-lm", "-lc", "-lgcc"});
  const std::string complaints = runCommand(command, work / "log");
  if (!fs::exists(work / "kernel.so"))
    reject("{} did not build the kernel {}: {}", command[0], program.name, complaints);
  std::error_code isReadOnly;
  fs::rename(work / "kernel.so", cached, isReadOnly);
  if (!open(isReadOnly ? work / "kernel.so" : cached))
    reject("the kernel {} cannot be loaded: {}", program.name, dlerror());
}

bool Library::open(const fs::path& path) {
  void* const handle = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) return false;
  handle_ = {handle, dlclose};
  entry = reinterpret_cast<decltype(entry)>(dlsym(handle, Program::kEntry));
  return entry != nullptr;
}

}  // namespace foothill::triton
