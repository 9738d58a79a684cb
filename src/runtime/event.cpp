#include "runtime/event.h"

#include "base/float_mode.h"
#include "runtime/capture.h"
#include "runtime/lookup.h"
#include "runtime/mistake.h"
#include "runtime/observer.h"
#include "runtime/routine_failure.h"
#include "runtime/stream_calls.h"
#include "runtime/this_thread.h"

namespace foothill::runtime {
namespace {

// Which record a wait follows is settled when the calls are made, so it never depends on timing.
struct Event {
  // Waits that came before their record share one of these. Later records fulfil them in order.
  struct Promise {
    std::shared_ptr<Mark> mark;
    bool resetSince = false;
  };

  EventKind kind;
  uint32_t flags;
  std::shared_ptr<Mark> record = {};
  std::shared_ptr<Mark> reset = {};  // the latest reset, unless a record has undone it
  std::list<Promise> promises = {};
  std::shared_ptr<Mark> waitsOver = std::make_shared<Mark>();
  std::weak_ptr<Capture> capture = {};  // if the latest record went into one
  Capture::Progress captured = {};
};

using EventTable = HandleTable<Event, 20>;
constinit EventTable events;

Clock::time_point firstEventTime() {
  static const Clock::time_point kTime = Clock::now();
  return kTime;
}

EventTable::Ref findEvent(Lock& lock, aclrtEvent event, const char* name = "event") {
  EventTable::Ref found = findLive(events, "an event", name, event);
  currentContext(lock);
  return found;
}

EventTable::Ref findUncapturedEvent(Lock& lock, aclrtEvent event, const char* name = "event") {
  EventTable::Ref found = findEvent(lock, event, name);
  if (!found->capture.expired()) {
    fail(ACL_ERROR_RT_EVENT_CAPTURED, "{} is {}, which was recorded in a capture that is still under way", name, event);
  }
  return found;
}

void requireFlags(EventKind kind, uint32_t flags) {
  constexpr uint32_t kCombinable = ACL_EVENT_SYNC | ACL_EVENT_CAPTURE_STREAM_PROGRESS | ACL_EVENT_TIME_LINE;
  const bool isEx = kind == EventKind::kEx;
  const bool standsAlone =
      isEx ? flags == ACL_EVENT_IPC : flags == ACL_EVENT_EXTERNAL || flags == ACL_EVENT_DEVICE_USE_ONLY;
  if (standsAlone || (flags != 0 && (flags & ~kCombinable) == 0)) return;
  fail(ACL_ERROR_RT_PARAM_INVALID,
       "flag is {:#x}, but must combine ACL_EVENT_SYNC, _CAPTURE_STREAM_PROGRESS and _TIME_LINE, or be {} alone", flags,
       isEx ? "_IPC" : "_EXTERNAL or _DEVICE_USE_ONLY");
}

void requireWaitable(const Event& event) {
  if ((event.flags & (ACL_EVENT_SYNC | ACL_EVENT_EXTERNAL | ACL_EVENT_IPC)) == 0) {
    fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "event has the flags {:#x}, but needs ACL_EVENT_SYNC", event.flags);
  }
}

void requireCapturable(const Event& event, const Stream& stream) {
  if (stream.capture() && event.kind != EventKind::kEx) {
    fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
         "stream {} is being captured, so event must come from aclrtCreateEventExWithFlag", stream.id);
  }
}

// Lets go of the lock, so the event must be up to date before this.
void enqueueMark(Lock& lock, Stream& stream, const std::shared_ptr<Mark>& mark) {
  try {
    dispatch(lock, stream, {thisThread.call, Record{mark}});
  } catch (...) {
    mark->reached = true;  // or whoever waits for it would hang
    lock.announce();
    throw;
  }
}

void requireRunsWork(const Stream& stream) {
  requireNotStopped(*stream.context);
  if (stream.persistent) {
    fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "stream {} is ACL_STREAM_PERSISTENT, so it would never reach the event",
         stream.id);
  }
}

// Always true, so that it can end a condition.
bool witness(const Lock& lock, const Mark& mark) {
  tell(&Observer::witnessed, lock, mark);
  return true;
}

// Null if the wait has nothing to wait for.
std::shared_ptr<Mark> markToWaitFor(Event& event) {
  if (event.kind == EventKind::kPlain && !event.record) {
    throw Mistake(MistakeKind::kNeverRecorded, ACL_ERROR_RT_PARAM_INVALID,
                  "event was never recorded, but one from aclrtCreateEvent must be before a wait");
  }
  if (event.kind != EventKind::kWithFlag || (event.record && !event.reset)) return event.record;
  if (event.promises.empty() || event.promises.back().resetSince) event.promises.push_back({std::make_shared<Mark>()});
  return event.promises.back().mark;
}

Clock::time_point timeOf(Lock& lock, const char* name, aclrtEvent handle) {
  const EventTable::Ref event = findUncapturedEvent(lock, handle, name);
  if (!event->record) fail(ACL_ERROR_RT_INTERNAL_ERROR, "{} is {}, which was never recorded", name, handle);
  if ((event->flags & ACL_EVENT_TIME_LINE) == 0) {
    fail(ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID, "{} has the flags {:#x}, but needs ACL_EVENT_TIME_LINE", name,
         event->flags);
  }
  if (!event->record->reached) {
    fail(ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID, "{} is {}, whose record is still pending; synchronise it first", name,
         handle);
  }
  witness(lock, *event->record);
  return event->record->time;
}

}  // namespace

aclrtEvent createEvent(EventKind kind, uint32_t flags) {
  requireFlags(kind, flags);
  Lock lock;
  currentContext(lock);
  firstEventTime();
  return events.create(Event{kind, flags}).open();
}

void destroyEvent(aclrtEvent event) {
  const Lock lock;
  const EventTable::Ref found = findLive(events, "an event", "event", event);
  found.close();
  // No record can come now, so the waits for one are let through.
  for (const Event::Promise& promise : found->promises) promise.mark->reached = true;
  lock.announce();
}

void recordEvent(aclrtEvent event, aclrtStream stream) {
  Lock lock;
  const EventTable::Ref found = findEvent(lock, event);
  const StreamRef target = ownStream(lock, stream);
  requireCapturable(*found, *target);
  requireRunsWork(*target);
  if (target->capture()) {
    found->captured = target->capture()->record(*target);
    found->capture = target->capture();
    found->record = nullptr;
    return;
  }
  Event::Promise fulfilled;
  if (found->promises.empty()) {
    fulfilled.mark = std::make_shared<Mark>();
  } else {
    fulfilled = std::move(found->promises.front());
    found->promises.pop_front();
  }
  found->capture.reset();
  found->record = fulfilled.mark;
  if (!fulfilled.resetSince) found->reset = nullptr;
  enqueueMark(lock, *target, fulfilled.mark);
}

void resetEvent(aclrtEvent event, aclrtStream stream) {
  Lock lock;
  const EventTable::Ref found = findEvent(lock, event);
  const StreamRef target = ownStream(lock, stream);
  if (found->kind == EventKind::kEx) {
    fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "event comes from aclrtCreateEventExWithFlag, and those are never reset");
  }
  requireWaitable(*found);
  requireCapturable(*found, *target);
  requireRunsWork(*target);
  const auto mark = std::make_shared<Mark>();
  found->reset = mark;
  if (!found->promises.empty()) found->promises.back().resetSince = true;
  enqueueMark(lock, *target, mark);
}

void waitForEvent(aclrtStream stream, aclrtEvent event) {
  Lock lock;
  const EventTable::Ref found = findEvent(lock, event);
  const StreamRef target = ownStream(lock, stream);
  requireWaitable(*found);
  requireCapturable(*found, *target);
  requireNotStopped(*target->context);
  if (const std::shared_ptr<Capture> capture = found->capture.lock()) {
    capture->wait(lock, *target, found->captured);
  } else if (target->capture() && found->record) {
    fail(ACL_ERROR_RT_CAPTURE_DEPENDENCY,
         "stream {} is being captured, so event must have been recorded in that capture", target->id);
  } else if (std::shared_ptr<Mark> mark = markToWaitFor(*found)) {
    dispatch(lock, *target, {thisThread.call, Wait{std::move(mark), found->waitsOver}});
  }
}

void synchronizeEvent(aclrtEvent event, int32_t timeout) {
  requireGiven("event", event);
  const Deadline deadline = deadlineAfter(timeout, ACL_ERROR_RT_PARAM_INVALID);
  Lock lock;
  const std::shared_ptr<Mark> record = findUncapturedEvent(lock, event)->record;
  if (record && !awaitMark(lock, *record, deadline)) {
    failRoutinely(ACL_ERROR_RT_EVENT_SYNC_TIMEOUT, "the event's record was still pending after the timeout of {} ms",
                  timeout);
  }
}

bool queryEvent(aclrtEvent event, EventQuery query) {
  Lock lock;
  const EventTable::Ref found = findUncapturedEvent(lock, event);
  if (query != EventQuery::kRecorded && found->kind == EventKind::kEx) {
    fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "event comes from aclrtCreateEventExWithFlag; use aclrtQueryEventStatus");
  }
  if (query == EventQuery::kWaitsOver) return found->waitsOver.use_count() == 1 && witness(lock, *found->waitsOver);
  if (!found->record) return found->kind == EventKind::kEx;
  if (const StreamRef stream = streams.find(found->record->stream)) requireNotStopped(*stream->context);
  const bool isReset = found->kind == EventKind::kWithFlag && found->reset && found->reset->reached;
  return found->record->reached && witness(lock, *found->record) && !isReset;
}

float millisecondsBetween(aclrtEvent start, aclrtEvent end) {
  requireGiven("startEvent", start);
  requireGiven("endEvent", end);
  Lock lock;
  const Clock::time_point from = timeOf(lock, "startEvent", start);
  const Clock::duration elapsed = timeOf(lock, "endEvent", end) - from;
  const StandardFloatMode noTraps;
  return std::chrono::duration<float, std::milli>(elapsed).count();
}

uint64_t eventMicroseconds(aclrtEvent event) {
  Lock lock;
  return std::chrono::ceil<std::chrono::microseconds>(timeOf(lock, "event", event) - firstEventTime()).count();
}

}  // namespace foothill::runtime
