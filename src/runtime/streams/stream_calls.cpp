#include "runtime/streams/stream_calls.h"

#include "base/recent_errors.h"
#include "base/settings.h"
#include "runtime/state/lookup.h"
#include "runtime/state/mistake.h"
#include "runtime/state/observer.h"
#include "runtime/state/routine_failure.h"
#include "runtime/state/state.h"
#include "runtime/state/this_thread.h"
#include "runtime/streams/callbacks.h"
#include "runtime/streams/capture.h"
#include "runtime/streams/errands.h"
#include "runtime/streams/late_refusals.h"
#include "runtime/streams/release_threads.h"
#include "runtime/streams/submit.h"
#include "runtime/streams/workers.h"

namespace foothill::runtime {
namespace {

constexpr int kMaxStreamsPerDevice = 1984;

// The stream, if it is live and belongs to this thread's context. Takes no lock.
StreamRef ownStreamQuickly(aclrtStream handle) {
  const ThreadState& thread = thisThread;
  StreamRef stream = streams.find(handle != nullptr ? handle : thread.defaultStream);
  if (stream && stream->contextHandle != thread.context) return {};
  return stream;
}

void requireNotCapturing(const Stream& stream) {
  if (stream.capture()) {
    fail(ACL_ERROR_RT_STREAM_CAPTURED,
         "stream {} is being captured, but this call needs aclmdlRICaptureEnd to come first", stream.id);
  }
}

void requireNotHeld(const Mark& mark) {
  if (!mark.reached && mark.stream != nullptr && mark.stream == thisThread.heldStream) {
    fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "a callback may not wait for the stream that it holds up");
  }
}

bool reachOrTimeOut(Lock& lock, const Mark& mark, Deadline deadline) {
  requireNotHeld(mark);
  if (!deadline) tell(&Observer::awaiting, lock, mark);
  if (!lock.waitForMark(mark.reached, deadline)) return false;
  tell(&Observer::witnessed, lock, mark);
  return true;
}

void closeStream(Lock& lock, const StreamRef& stream, bool force) {
  if (stream->capture()) abandonCapture(lock, *stream);
  if (force) stream->dropQueued(lock);
  if (!force) reachOrTimeOut(lock, *stream->markEnd(lock), {});
  if (!stream.close()) return;
  --lock.state().devices[stream->context->device].streamsInUse;
  lock.state().wordWaiters.erase(stream->handle);
  if (force) cancelCallbacks(lock, *stream);
  const std::optional<Fault> lost = stream->takeFault(lock);
  tell(&Observer::streamClosed, lock, stream->id, lost ? lost->text() : std::string());
  if (lost) recordFailure(thisThread.call, format("no synchronise collected this fault: {}", lost->text()));
}

void submitWithErrand(aclrtStream stream, const Launch& launch) {
  const auto done = std::make_shared<Decision>();
  Task first = errandOf(launch, done);
  Task second{first.call, launch};
  if (launch.executor->planned().errand()->runsLast()) {
    std::swap(first, second);
  } else {
    second.onlyIf = done;
  }
  Lock lock;
  const StreamRef own = ownStream(lock, stream);
  dispatch(lock, *own, std::move(first));
  dispatch(lock, *own, std::move(second));
}

[[gnu::noinline]] void submitUnderLock(aclrtStream stream, const Launch& launch) {
  thisThread.call = launch.executor->graph().name;
  try {
    if (launch.executor->planned().errand() != nullptr) return submitWithErrand(stream, launch);
    Lock lock;
    dispatch(lock, *ownStream(lock, stream), {launch.executor->graph().name, launch});
  } catch (const Mistake& mistake) {
    throw Mistake(mistake.kind, kStatusRuntime, mistake.what());
  } catch (const Error& error) {
    throw Error(kStatusRuntime, error.what());
  }
}

}  // namespace

StreamRef anyStream(Lock& lock, aclrtStream stream) {
  const ContextRef context = currentContext(lock);
  return findLive(streams, "a stream", "stream", stream != nullptr ? stream : context->defaultStream);
}

StreamRef streamToRead(Lock& lock, aclrtStream stream) {
  return stream != nullptr ? findLive(streams, "a stream", "stream", stream) : anyStream(lock, stream);
}

StreamRef ownStream(Lock& lock, aclrtStream stream) {
  StreamRef found = anyStream(lock, stream);
  if (found->contextHandle != thisThread.context) {
    fail(ACL_ERROR_RT_STREAM_CONTEXT,
         "stream is {}, of the context {} on device {}, but must be of the current one, {}", stream,
         found->contextHandle, found->context->device, thisThread.context);
  }
  return found;
}

void requireNotStopped(const Context& context) {
  if (!context.stoppedBy) return;
  if (late::reachesProgram()) context.stopWasReturned = true;
  context.stoppedBy->raise();
}

void resumeStoppedContexts(const Lock& lock) {
  contexts.forEachOpen([&](const ContextRef& context) {
    if (!std::exchange(context->stopWasReturned, false)) return;
    context->stoppedBy.reset();
    forEachStreamOf(context, [&](const StreamRef& stream) { stream->refreshState(lock); });
    late::forget(lock);
  });
}

void requireRunsWork(const Stream& stream) {
  requireNotStopped(*stream.context);
  if (stream.isPersistent()) {
    fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "stream {} is ACL_STREAM_PERSISTENT, so it would never come to this",
         stream.id);
  }
}

void enqueueMark(Lock& lock, Stream& stream, const std::shared_ptr<Mark>& mark) {
  try {
    dispatch(lock, stream, {thisThread.call, Record{mark}});
  } catch (...) {
    reachMark(lock, *mark);  // or whoever waits for it would hang
    throw;
  }
}

void dispatch(Lock& lock, Stream& stream, Task task) {
  if (!ask(&Observer::mayDispatch, lock, stream.info(), task)) return;
  requireNotStopped(*stream.context);
  if (stream.groupEdit() != nullptr && stream.groupEdit()->takes(lock, task)) return;
  if (stream.capture()) {
    stream.capture()->store(lock, stream, std::move(task));
  } else {
    requireRunsWork(stream);
    if (recording::isOn()) task.record({stream.context->device, stream.id, recording::currentCause});
    stream.enqueue(lock, std::move(task));
  }
}

void submit(aclrtStream stream, const Launch& launch) {
  const Busy busy;
  if (busy.wasSet()) fail(kStatusRuntime, "{}", kInterrupted);
  countLaunch();
  const StreamRef own = ownStreamQuickly(stream);
  const bool isPlain = own && launch.executor->planned().errand() == nullptr && !recording::isOn();
  if (!isPlain || !own->tryRun(launch)) submitUnderLock(stream, launch);
  noteProgress();
}

void requireRoomForStream(const Lock& lock, int32_t device) {
  if (lock.state().devices[device].streamsInUse < kMaxStreamsPerDevice) return;
  fail(ACL_ERROR_RT_NO_STREAM_RESOURCE, "device {} has {} streams{}, which is the limit", device, kMaxStreamsPerDevice,
       settings().chip != Chip::kAny ? " and captured graphs" : "");
}

aclrtStream openStream(Lock& lock, const ContextRef& context, Stream::Traits traits) {
  requireRoomForStream(lock, context->device);
  State& state = lock.state();
  const StreamRef stream = streams.create(context, static_cast<int32_t>(state.streamsMade & INT32_MAX), traits);
  ++state.streamsMade;
  ++state.devices[context->device].streamsInUse;
  stream->handle = stream.handle();
  return stream.open();
}

aclrtStream createStream(Stream::Traits traits) {
  Lock lock;
  return openStream(lock, currentContext(lock), traits);
}

void destroyStream(aclrtStream stream, bool force) {
  requireGiven("stream", stream);
  Lock lock;
  const StreamRef found = ownStream(lock, stream);
  if (stream == found->context->defaultStream) {
    fail(ACL_ERROR_RT_PARAM_INVALID, "stream is {}, a default stream, which ends only with its context", stream);
  }
  requireNotCapturing(*found);
  closeStream(lock, found, force);
}

void closeStreamsOf(Lock& lock, const ContextRef& context) {
  workers::resumeIfPaused(lock);
  forEachStreamOf(context, [&](const StreamRef& stream) { closeStream(lock, stream, false); });
}

void setFailureMode(aclrtStream stream, uint64_t mode) {
  if (mode > ACL_STOP_ON_FAILURE) {
    fail(ACL_ERROR_RT_PARAM_INVALID, "mode is {}, but must be ACL_CONTINUE_ON_FAILURE or ACL_STOP_ON_FAILURE", mode);
  }
  Lock lock;
  const StreamRef found = ownStream(lock, stream);
  if (mode == ACL_STOP_ON_FAILURE) {
    found->wasSetToStop = found->context->stopsOnFailure = true;
  } else if (found->wasSetToStop) {
    fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "mode is ACL_CONTINUE_ON_FAILURE, but the stream's stop mode is for good");
  }
}

bool awaitMark(Lock& lock, const Mark& mark, Deadline deadline) {
  if (!reachOrTimeOut(lock, mark, deadline)) return false;
  const StreamRef stream = streams.find(mark.stream);
  if (!stream) return true;
  requireNotStopped(*stream->context);
  if (!mark.followsFault) return true;
  if (const std::optional<Fault> fault = stream->takeFault(lock)) fault->raise();
  return true;
}

void synchronizeStream(Lock& lock, Stream& stream, Deadline deadline) {
  requireNotCapturing(stream);
  if (!awaitMark(lock, *stream.markEnd(lock), deadline)) {
    failRoutinely(ACL_ERROR_RT_STREAM_SYNC_TIMEOUT, "stream {} still had work when the timeout ran out", stream.id);
  }
}

void synchronizeStream(aclrtStream stream, int32_t timeout) {
  const Deadline deadline = deadlineAfter(timeout, ACL_ERROR_RT_PARAM_INVALID);
  if (const StreamRef own = ownStreamQuickly(stream); own && own->isSettled()) return;
  Lock lock;
  synchronizeStream(lock, *anyStream(lock, stream), deadline);
}

void awaitStream(aclrtStream stream) {
  Lock lock;
  reachOrTimeOut(lock, *ownStream(lock, stream)->markEnd(lock), {});
}

void synchronizeContext(int32_t timeout) {
  const Deadline deadline = deadlineAfter(timeout, ACL_ERROR_RT_PARAM_INVALID);
  Lock lock;
  const ContextRef context = currentContext(lock);
  forEachStreamOf(context, [](const StreamRef& stream) { requireNotCapturing(*stream); });
  std::vector<std::shared_ptr<Mark>> marks;
  forEachStreamOf(context, [&](const StreamRef& stream) { marks.push_back(stream->markEnd(lock)); });
  for (const auto& mark : marks) {
    if (!reachOrTimeOut(lock, *mark, deadline)) {
      failRoutinely(ACL_ERROR_RT_STREAM_SYNC_TIMEOUT, "the context still had work after the timeout of {} ms", timeout);
    }
  }
  for (const auto& mark : marks) awaitMark(lock, *mark, {});
}

bool isStreamDone(aclrtStream stream) {
  Lock lock;
  const StreamRef found = anyStream(lock, stream);
  requireNotCapturing(*found);
  const bool done = found->isIdle(lock) && reachOrTimeOut(lock, *found->markEnd(lock), Clock::now());
  requireNotStopped(*found->context);
  return done;
}

}  // namespace foothill::runtime
