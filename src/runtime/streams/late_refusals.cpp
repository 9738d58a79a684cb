#include "runtime/streams/late_refusals.h"

#include <sys/prctl.h>

#include "base/recent_errors.h"
#include "runtime/state/state.h"
#include "runtime/state/this_thread.h"
#include "runtime/streams/capture.h"

namespace foothill::runtime::late {
namespace {

enum class Role {
  kProgram,
  kQueue,
  kHousekeeping,  // polls events, reads no results, and ends the process on an error
  kAutograd,      // passes its errors on to the thread that it works for
};

// By the names that the wheel and PyTorch give their threads.
Role roleOfThisThread() {
  char buffer[16] = {};
  prctl(PR_GET_NAME, buffer);
  const std::string_view name = buffer;
  if (name == "acl_thread") return Role::kQueue;
  if (name == "release_thread" || name == "hccl_watchdog_t") return Role::kHousekeeping;
  return name.starts_with("pt_autograd") ? Role::kAutograd : Role::kProgram;
}

void setGivenUp(bool givenUp) {
  if (std::exchange(thisThread.queueHasGivenUp, givenUp) == givenUp) return;
  Lock().state().lateRefusals.queuesGivenUp += givenUp ? 1 : -1;
  hasNews = true;
}

[[noreturn]] void raiseKept(const State::LateRefusals& kept) {
  fail(kept.status, "an earlier call was refused, and left its outputs without values: {}", kept.text);
}

}  // namespace

void keep(aclError status, std::string_view text) noexcept {
  const Lock lock;
  for (Capture* capture : lock.state().captures) capture->spoil("one of its calls was refused");
  State::LateRefusals& kept = lock.state().lateRefusals;
  // Later ones may be mere consequences of the first.
  if (kept.count++ == kept.heardByAny) {
    // The wheel takes this status for a warning.
    kept.status = status == ACL_ERROR_RT_FEATURE_NOT_SUPPORT ? ACL_ERROR_API_NOT_SUPPORT : status;
    kept.text[text.copy(kept.text, sizeof kept.text - 1)] = '\0';
  }
  hasNews = true;
}

aclError keepOnQueueThread(aclError status) noexcept {
  if (Busy::isSet()) return status;
  setGivenUp(false);
  if (status == 0 || roleOfThisThread() != Role::kQueue) return status;
  const char* const text = takeRecentErrors();
  thisThread.lastError = 0;
  keep(status, text != nullptr ? text : "");
  return 0;
}

bool isQueueThread() { return roleOfThisThread() == Role::kQueue; }

void noteErrorTextRead() noexcept {
  thisThread.refusalIsUnread = false;
  if (!Busy::isSet() && roleOfThisThread() == Role::kQueue) setGivenUp(true);
}

void hear() {
  if (!hasNews.load(std::memory_order_relaxed)) return;
  thisThread.refusalIsUnread = false;
  const Lock lock;
  State::LateRefusals& kept = lock.state().lateRefusals;
  uint64_t& heard = thisThread.refusalsHeard.emplace(thisThread.refusalsHeard.value_or(kept.heardByAny));
  if (kept.queuesGivenUp == 0 && heard == kept.count) return;
  const Role role = roleOfThisThread();
  if (role == Role::kQueue || role == Role::kHousekeeping) return;
  if (kept.queuesGivenUp > 0) {
    fail(ACL_ERROR_RT_INTERNAL_ERROR, "torch_npu's queue thread has ended over an error, and drops all work since");
  }
  const uint64_t before = role == Role::kAutograd ? kept.heardByAny : std::max(heard, kept.heardByAutograd);
  heard = kept.count;
  if (before == kept.count) return;
  kept.heardByAny = kept.count;
  if (role == Role::kAutograd) kept.heardByAutograd = kept.count;
  thisThread.refusalIsUnread = true;
  raiseKept(kept);
}

void repeatIfUnread() {
  if (!hasNews.load(std::memory_order_relaxed) || !std::exchange(thisThread.refusalIsUnread, false)) return;
  takeRecentErrors();
  raiseKept(Lock().state().lateRefusals);
}

bool reachesProgram() {
  const Role role = roleOfThisThread();
  return role == Role::kProgram || role == Role::kAutograd;
}

void forget(const Lock& lock) {
  State::LateRefusals& kept = lock.state().lateRefusals;
  kept.heardByAny = kept.heardByAutograd = kept.count;
  thisThread.refusalIsUnread = false;
  thisThread.lastError = 0;
}

}  // namespace foothill::runtime::late
