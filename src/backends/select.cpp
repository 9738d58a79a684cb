#include "backends/select.h"

#include "backends/cpu/backend.h"
#include "backends/plugin.h"
#include "backends/reference/backend.h"
#include "backends/shadow/backend.h"
#include "backends/trace/backend.h"
#include "base/format.h"
#include "base/log.h"
#include "base/settings.h"
#include "kernels/cpu/targets.h"

namespace foothill::backends {
namespace {

FoothillBackend namedBackend(const Settings& chosen) {
  if (chosen.backend == BackendKind::kPlugin) return loadPlugin(chosen.pluginPath);
  if (chosen.backend == BackendKind::kReference) return referenceBackend();
  if (logs(LogLevel::kInfo)) {
    writeLog(LogLevel::kInfo, format("the cpu backend runs {} kernels", nameOf(kernels::cpu::activeIsa())));
  }
  return cpuBackend();
}

FoothillBackend wrappedBackend(const Settings& chosen) {
  // Made once, though a trace that cannot be written has every later call try again.
  static const FoothillBackend kInner =
      chosen.check != CheckMode::kOff ? withShadowMemory(namedBackend(chosen)) : namedBackend(chosen);
  return chosen.tracePath.empty() ? kInner : withTracing(kInner, chosen.tracePath);
}

}  // namespace

bool computesInHostMemory() { return settings().backend != BackendKind::kPlugin; }

const FoothillBackend& active() {
  static const FoothillBackend kActive = wrappedBackend(settings());
  return kActive;
}

}  // namespace foothill::backends
