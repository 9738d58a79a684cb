#include "runtime/streams/callbacks.h"

#include <pthread.h>

#include <algorithm>

#include "runtime/state/routine_failure.h"
#include "runtime/state/state.h"
#include "runtime/state/this_thread.h"
#include "runtime/streams/stream_calls.h"
#include "runtime/streams/workers.h"

namespace foothill::runtime {
namespace {

using DueCallback = State::DueCallback;

bool isSubscribed(uint64_t thread) {
  bool subscribed = false;
  streams.forEachOpen([&](const StreamRef& stream) { subscribed = subscribed || stream->subscriber == thread; });
  return subscribed;
}

[[noreturn]] void refuseMixing(const Stream& stream) {
  fail(ACL_ERROR_RT_THREAD_SUBSCRIBE,
       "stream {} may have either aclrtLaunchHostFunc or one subscribed thread, and has {}", stream.id,
       stream.subscriber ? "a subscribed thread" : "run a host function");
}

}  // namespace

void launchHostFunction(aclrtStream stream, HostFunction function) {
  Lock lock;
  const StreamRef found = ownStream(lock, stream);
  if (found->subscriber) refuseMixing(*found);
  dispatch(lock, *found, {thisThread.call, function});
  found->hasRunHostFunctions = true;
}

void launchCallback(aclrtStream stream, Callback callback) {
  Lock lock;
  const StreamRef found = ownStream(lock, stream);
  if (!found->subscriber) {
    fail(ACL_ERROR_RT_STREAM_NO_CB_REG, "stream {} has no subscribed thread; aclrtSubscribeReport comes first",
         found->id);
  }
  dispatch(lock, *found, {thisThread.call, callback});
}

void subscribe(uint64_t thread, aclrtStream stream) {
  Lock lock;
  const StreamRef found = anyStream(lock, stream);
  if (found->subscriber || found->hasRunHostFunctions) refuseMixing(*found);
  found->subscriber = thread;
}

void unsubscribe(uint64_t thread, aclrtStream stream) {
  Lock lock;
  const StreamRef found = anyStream(lock, stream);
  if (found->subscriber != thread) {
    fail(ACL_ERROR_RT_THREAD_SUBSCRIBE, "threadId is {}, but must be the thread subscribed to stream {}", thread,
         found->id);
  }
  cancelCallbacks(lock, *found);
}

void cancelCallbacks(const Lock& lock, Stream& stream) {
  stream.subscriber.reset();
  lock.state().dueCallbacks.remove_if([&](const DueCallback& due) { return due.stream == stream.handle; });
  lock.announce();
}

void handToSubscriber(Lock& lock, const Stream& stream, const Callback& callback) {
  if (!stream.subscriber) return;
  const auto token = std::make_shared<char>();
  lock.state().dueCallbacks.push_back({*stream.subscriber, stream.handle, callback, token});
  lock.announce();
  if (callback.blocks) lock.waitUntil([&] { return token.use_count() == 1; });
}

FoothillStatus callHolding(aclrtStream held, aclrtCallback function, void* argument, FoothillReport* report) noexcept {
  const ThreadState before = thisThread;
  const Busy inProgram(false);
  thisThread.heldStream = held;
  const FoothillStatus status = backends::reported(report, [&] { function(argument); });
  thisThread.heldStream = before.heldStream;
  thisThread.call = before.call;
  return status;
}

void processReport(int32_t timeout) {
  const Deadline deadline = deadlineAfter(timeout, ACL_ERROR_INVALID_PARAM);
  const auto self = static_cast<uint64_t>(pthread_self());
  Lock lock;
  workers::resumeIfPaused(lock);
  auto& due = lock.state().dueCallbacks;
  auto next = due.end();
  const auto hasNews = [&] {
    next = std::find_if(due.begin(), due.end(), [&](const DueCallback& entry) { return entry.thread == self; });
    return next != due.end() || !isSubscribed(self);
  };
  if (!lock.waitUntil(hasNews, deadline)) {
    failRoutinely(ACL_ERROR_RT_REPORT_TIMEOUT, "no callback came due within the timeout of {} ms", timeout);
  }
  if (next == due.end()) {
    fail(ACL_ERROR_RT_THREAD_SUBSCRIBE, "thread {} is subscribed to no stream; aclrtSubscribeReport comes first", self);
  }
  const DueCallback taken = std::move(*next);
  due.erase(next);
  backends::Report report;
  const FoothillStatus status = lock.without([&]() noexcept {
    const Callback& callback = taken.callback;
    return callHolding(callback.blocks ? taken.stream : nullptr, callback.function, callback.argument, &report);
  });
  lock.announce();
  requireBackendOk(status, report);
}

}  // namespace foothill::runtime
