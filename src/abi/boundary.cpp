#include "abi/boundary.h"

#include "base/recent_errors.h"
#include "base/settings.h"
#include "check/checker.h"
#include "runtime/mistake.h"
#include "runtime/routine_failure.h"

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
  try {
    throw;
  } catch (const runtime::RoutineFailure& failure) {
    recordFailure(call, failure.what(), LogLevel::kInfo);
    return failure.status();
  } catch (const runtime::Mistake& mistake) {
    guarded(call, fallback, [&] { runtime::tell(&runtime::Observer::refused, call, mistake); });
    return reportCurrentException(call, fallback);
  } catch (...) {
    return reportCurrentException(call, fallback);
  }
}

}  // namespace foothill::abi
