#include "abi/boundary.h"

#include "base/recent_errors.h"
#include "base/settings.h"
#include "check/checker.h"
#include "check/client_warnings.h"
#include "check/journal.h"
#include "runtime/state/chip_refusals.h"
#include "runtime/state/mistake.h"
#include "runtime/state/routine_failure.h"
#include "runtime/state/this_thread.h"
#include "runtime/streams/workers.h"

namespace foothill::abi {
namespace {

// The runtime's codes pass through any entry point, so that a bad setting reads the same wherever it is first met.
int32_t codeFor(Status status, FallbackStatuses family) {
  if (status.space == family.internal.space || status.space == Status::Space::kRuntime) return status.code;
  const bool isOperators = family.internal.space == Status::Space::kOperators;
  if (isOperators && status == FOOTHILL_DECLINED) return Status(kStatusNoKernel).code;
  return (status == FOOTHILL_OUT_OF_MEMORY ? family.outOfMemory : family.internal).code;
}

}  // namespace

void prepareLibrary() {
  runtime::workers::prepareForFork();
  try {
    settings();
  } catch (const std::exception&) {
    return;  // A bad setting is reported by the calls that need the settings. The next call tries again.
  }
  if (settings().check != CheckMode::kOff) runtime::observer = &check::checker();
  if (!settings().journalPath.empty()) {
    check::journal::open();
    check::watchClientsWarnings();
    runtime::refusalListener = check::journal::noteRefusal;
  }
  libraryIsPrepared = true;
}

int32_t reportFailure(const char* call, FallbackStatuses fallback) noexcept {
  // torch_npu reports the last error in place of a call's own status, and only warns of this one.
  if (runtime::thisThread.lastError == ACL_ERROR_RT_FEATURE_NOT_SUPPORT) runtime::thisThread.lastError = 0;
  try {
    throw;
  } catch (const runtime::RoutineFailure& failure) {
    recordFailure(call, failure.what(), LogLevel::kInfo);
    return codeFor(failure.status(), fallback);
  } catch (const Error& error) {
    if (const auto* mistake = dynamic_cast<const runtime::Mistake*>(&error)) {
      guarded(call, [&] { runtime::tell(&runtime::Observer::refused, call, *mistake); });
    }
    recordFailure(call, error.what());
    return codeFor(error.status(), fallback);
  } catch (const std::bad_alloc&) {
    recordFailure(call, "out of host memory");
    return fallback.outOfMemory.code;
  } catch (const std::exception& error) {
    recordFailure(call, error.what());
  } catch (...) {
    recordFailure(call, "an exception of unknown type");
  }
  return fallback.internal.code;
}

}  // namespace foothill::abi
