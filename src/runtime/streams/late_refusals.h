#pragma once

#include <acl/acl_base.h>

#include <atomic>
#include <string_view>

#include "runtime/state/lock.h"

// torch_npu hands work over from a queue thread of its own. Once a call fails there, the wheel raises one error and
// then drops all later work without a word. So on that thread a refusal is kept and the call succeeds, and the threads
// that wait for results hear of it instead.
namespace foothill::runtime::late {

// False in a process that has never had one, which then pays one load for all this.
inline constinit std::atomic<bool> hasNews = false;

// On any thread, for a call whose callers drop its status.
void keep(aclError status, std::string_view text) noexcept;
aclError keepOnQueueThread(aclError status) noexcept;

// What a call that enqueues work returns in place of `status`.
inline aclError unlessKept(aclError status) noexcept {
  return status == 0 && !hasNews.load(std::memory_order_relaxed) ? status : keepOnQueueThread(status);
}

// The queue thread asks for a failure's text when it gives up, and then enqueues nothing more.
void noteErrorTextRead() noexcept;

// For a call that tells its thread that work is done. Throws a kept refusal once to each thread, and throws every time
// while a queue has given up.
void hear();
// For a blocking copy. The wheel makes one even after its synchronise has failed, and puts only this failure's text in
// the error that it raises.
void repeatIfUnread();

bool isQueueThread();
// Whether a failure of this thread's call is an error that the program sees.
bool reachesProgram();
// The refusals so far count as heard by every thread.
void forget(const Lock& lock);

}  // namespace foothill::runtime::late
