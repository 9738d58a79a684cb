#include "abi/boundary.h"

#include "base/settings.h"
#include "check/checker.h"
#include "runtime/mistake.h"

namespace foothill::abi {

void chooseObserver() noexcept {
  try {
    if (settings().check != CheckMode::kOff) runtime::observer = &check::checker();
    observerIsChosen = true;
  } catch (const std::exception&) {
    // A bad setting is reported by the calls that need the settings. The next call tries again.
  }
}

int32_t reportFailure(const char* call, FallbackStatuses fallback) noexcept {
  return guarded(call, fallback, [&] {
    try {
      throw;
    } catch (const runtime::Mistake& mistake) {
      runtime::tell(&runtime::Observer::refused, call, mistake);
      throw;
    }
  });
}

}  // namespace foothill::abi
