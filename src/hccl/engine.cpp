#include "hccl/engine.h"

#include <dlfcn.h>
#include <hccl/hccl_types.h>

#include <csignal>

#include "base/error.h"

namespace foothill::hccl {
namespace {

using OpenMesh = decltype(&foothillOpenMesh);

OpenMesh loadEngine() {
  Dl_info self{};
  dladdr(reinterpret_cast<const void*>(&loadEngine), &self);
  const std::string library = self.dli_fname;
  const std::string path = library.substr(0, library.rfind('/') + 1) + "libfoothill_gloo.so";
  // PyTorch exports another version of Gloo, to which ours must not bind. Deep binding sees to that, but sanitizers
  // forbid it, so it is kept for processes in which gloo::Context's constructor can already be seen.
  const bool hasOtherGloo = dlsym(RTLD_DEFAULT, "_ZN4gloo7ContextC1Eiii") != nullptr;
  void* engine = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL | (hasOtherGloo ? RTLD_DEEPBIND : 0));
  if (engine == nullptr) {
    fail(HCCL_E_NOT_SUPPORT,
         "communicators need Gloo (on Debian, libgloo-dev when Foothill is built and libgloo0 when it runs): {}",
         dlerror());
  }
  return reinterpret_cast<OpenMesh>(dlsym(engine, "foothillOpenMesh"));
}

OpenMesh engineEntry() {
  static const OpenMesh kEntry = loadEngine();
  return kEntry;
}

}  // namespace

void requireEngine() { engineEntry(); }

std::unique_ptr<Mesh> openMesh(const MeshOptions& options) { return std::unique_ptr<Mesh>(engineEntry()(options)); }

void blockBrokenPipeSignal() {
  sigset_t blocked;
  sigemptyset(&blocked);
  sigaddset(&blocked, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &blocked, nullptr);
}

}  // namespace foothill::hccl
