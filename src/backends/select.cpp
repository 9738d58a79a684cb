#include "backends/select.h"

#include "backends/check/backend.h"
#include "backends/cpu/backend.h"
#include "backends/plugin.h"
#include "backends/reference/backend.h"
#include "backends/trace/backend.h"
#include "base/settings.h"

namespace foothill::backends {
namespace {

FoothillBackend namedBackend(const Settings& chosen) {
  if (chosen.backend == BackendKind::kPlugin) return loadPlugin(chosen.pluginPath);
  return chosen.backend == BackendKind::kReference ? referenceBackend() : cpuBackend();
}

FoothillBackend wrappedBackend(const Settings& chosen) {
  FoothillBackend backend = namedBackend(chosen);
  if (chosen.check != CheckMode::kOff) backend = withShadowMemory(backend);
  if (!chosen.tracePath.empty()) backend = withTracing(backend, chosen.tracePath);
  return backend;
}

}  // namespace

const FoothillBackend& active() {
  static const FoothillBackend kActive = wrappedBackend(settings());
  return kActive;
}

}  // namespace foothill::backends
