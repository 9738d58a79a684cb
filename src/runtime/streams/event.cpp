#include "runtime/streams/event.h"

#include "base/float_mode.h"
#include "runtime/state/lookup.h"
#include "runtime/state/mistake.h"
#include "runtime/state/observer.h"
#include "runtime/state/routine_failure.h"
#include "runtime/state/state.h"
#include "runtime/state/this_thread.h"
#include "runtime/streams/capture.h"
#include "runtime/streams/late_refusals.h"
#include "runtime/streams/shared_event.h"
#include "runtime/streams/stream_calls.h"
#include "runtime/streams/workers.h"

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
  std::optional<SharedEvent> shared = {};
  uint64_t sharedRecord = 0;  // the number that `record` has there
};

using EventTable = HandleTable<Event, 20>;
constinit EventTable events;

// The vendor's own bit, which aclrtCreateEvent sets: a stream may wait for the event, but only after a record.
constexpr uint32_t kWaitableOnceRecorded = 0x4;

EventTable::Ref findEvent(Lock& lock, aclrtEvent event) {
  EventTable::Ref found = findLive(events, "an event", "event", event);
  if (found->flags == ACL_EVENT_DEVICE_USE_ONLY) {
    refuseOnChip(ACL_ERROR_RT_PARAM_INVALID, "event is ACL_EVENT_DEVICE_USE_ONLY, so only kernels may use it");
  }
  currentContext(lock);
  return found;
}

// The host needs no context to look at an event.
EventTable::Ref findUncapturedEvent(Lock& lock, aclrtEvent event, const char* name = "event") {
  EventTable::Ref found = findLive(events, "an event", name, event);
  workers::resumeIfPaused(lock);
  if (const ContextRef context = contexts.find(thisThread.context)) requireNotStopped(*context);
  if (found->flags == ACL_EVENT_EXTERNAL) {
    refuseOnChip(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "{} is ACL_EVENT_EXTERNAL, so only streams may wait for it", name);
  }
  if (!found->capture.expired()) {
    fail(ACL_ERROR_RT_EVENT_CAPTURED, "{} is {}, which was recorded in a capture that is still under way", name, event);
  }
  return found;
}

void requireFlags(EventKind kind, uint32_t flags) {
  constexpr uint32_t kCombinable =
      ACL_EVENT_SYNC | ACL_EVENT_CAPTURE_STREAM_PROGRESS | kWaitableOnceRecorded | ACL_EVENT_TIME_LINE;
  const bool isEx = kind == EventKind::kEx;
  const bool standsAlone =
      isEx ? flags == ACL_EVENT_IPC : flags == ACL_EVENT_EXTERNAL || flags == ACL_EVENT_DEVICE_USE_ONLY;
  if (standsAlone || (flags != 0 && (flags & ~kCombinable) == 0)) return;
  fail(ACL_ERROR_RT_PARAM_INVALID,
       "flag is {:#x}, but must combine ACL_EVENT_SYNC, _CAPTURE_STREAM_PROGRESS and _TIME_LINE, or be {} alone", flags,
       isEx ? "_IPC" : "_EXTERNAL or _DEVICE_USE_ONLY");
}

void requireWaitable(const Event& event) {
  if ((event.flags & (ACL_EVENT_SYNC | kWaitableOnceRecorded | ACL_EVENT_EXTERNAL | ACL_EVENT_IPC)) == 0) {
    fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "event has the flags {:#x}, but needs ACL_EVENT_SYNC", event.flags);
  }
}

void requireCapturable(const Event& event, const Stream& stream) {
  if (!stream.capture()) return;
  if (event.kind != EventKind::kEx && event.flags != ACL_EVENT_EXTERNAL) {
    fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
         "stream {} is being captured, so event must come from aclrtCreateEventExWithFlag or be ACL_EVENT_EXTERNAL",
         stream.id);
  }
  if (event.shared) fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "other processes share event, so it cannot be captured");
  if (event.flags == ACL_EVENT_IPC) {
    refuseOnChip(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "event is ACL_EVENT_IPC, so it cannot be captured");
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

void announceRecord(Event& event) {
  if (!event.shared) return;
  SharedEvent::Pending pending = event.shared->beginRecord();
  event.sharedRecord = pending.number;
  event.record->untilReached = std::move(pending.lease);
}

// Empty unless the latest record is another process's. The word is then 1 once that is reached.
std::optional<WordCondition> recordElsewhere(const Event& event) {
  const uint64_t latest = event.shared ? event.shared->latestRecord() : 0;
  if (!event.shared || latest == event.sharedRecord) return {};
  return WordCondition{0, 1, ACL_STREAM_WAIT_VALUE_EQ,
                       [shared = *event.shared, latest]() -> uint64_t { return shared.isReached(latest) ? 1 : 0; }};
}

bool hasArrived(const Lock& lock, const WordCondition& record) {
  backends::Report report;
  bool reached = false;
  const FoothillStatus status = backends::reported(&report, [&] { reached = record.holdsFor(record.read()); });
  if (status != FOOTHILL_OK) Fault{"aclrtRecordEvent", status, report}.raise();
  if (!reached) return false;
  Mark mark;
  tell(&Observer::valueArrived, lock, mark);
  return witness(lock, mark);
}

bool awaitArrival(Lock& lock, const WordCondition& record, Deadline deadline) {
  constexpr std::chrono::microseconds kLongestPause{2000};
  std::condition_variable nobody;
  for (std::chrono::microseconds pause{20}; !hasArrived(lock, record); pause = std::min(2 * pause, kLongestPause)) {
    if (deadline && Clock::now() >= *deadline) return false;
    lock.sleep(nobody, Clock::now() + pause);
  }
  return true;
}

void enqueueRecord(Lock& lock, Event& event, Stream& stream) {
  requireRunsWork(stream);
  Event::Promise fulfilled;
  if (event.promises.empty()) {
    fulfilled.mark = std::make_shared<Mark>();
  } else {
    fulfilled = std::move(event.promises.front());
    event.promises.pop_front();
  }
  event.capture.reset();
  event.record = fulfilled.mark;
  if (!fulfilled.resetSince) event.reset = nullptr;
  announceRecord(event);
  enqueueMark(lock, stream, fulfilled.mark);
}

void enqueueReset(Lock& lock, Event& event, Stream& stream) {
  requireRunsWork(stream);
  const auto mark = std::make_shared<Mark>();
  event.reset = mark;
  if (!event.promises.empty()) event.promises.back().resetSince = true;
  enqueueMark(lock, stream, mark);
}

void enqueueWait(Lock& lock, Event& event, Stream& stream) {
  if (std::optional<WordCondition> record = recordElsewhere(event)) {
    dispatch(lock, stream, {thisThread.call, Wait{.mark = std::make_shared<Mark>(), .word = std::move(record)}});
  } else if (std::shared_ptr<Mark> mark = markToWaitFor(event)) {
    dispatch(lock, stream, {thisThread.call, Wait{std::move(mark), event.waitsOver, lock.state().waitSeconds}});
  }
}

// An external event links a replay to the streams outside it, so each replay uses it afresh.
void enqueueOrStore(Lock& lock, const EventTable::Ref& event, Stream& stream, void (*enqueue)(Lock&, Event&, Stream&)) {
  if (!stream.capture() || event->flags != ACL_EVENT_EXTERNAL) return enqueue(lock, *event, stream);
  callOrStore(lock, stream, [event, enqueue](Lock& held, Stream& target) {
    if (event.isOpen()) enqueue(held, *event, target);
  });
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

// torch_npu has a queue for each device, and one destroys an event while another still holds a wait for it. So such an
// event lasts for more calls than a queue holds.
void linger(const Lock& lock, aclrtEvent event) {
  constexpr size_t kLingering = 16384;
  std::list<aclrtEvent>& lingering = lock.state().lingeringEvents;
  lingering.push_back(event);
  if (lingering.size() <= kLingering) return;
  if (const EventTable::Ref oldest = events.find(lingering.front())) oldest.close();
  lingering.pop_front();
}

}  // namespace

aclrtEvent createEvent(EventKind kind, uint32_t flags) {
  requireFlags(kind, flags);
  Lock lock;
  currentContext(lock);
  const bool actsAsPlain = (flags & (ACL_EVENT_SYNC | kWaitableOnceRecorded)) == kWaitableOnceRecorded;
  if (kind == EventKind::kWithFlag && actsAsPlain) kind = EventKind::kPlain;
  return events.create(Event{kind, flags}).open();
}

void destroyEvent(aclrtEvent event) {
  const Lock lock;
  const EventTable::Ref found = findLive(events, "an event", "event", event);
  if (found->record && found->promises.empty() && !found->shared && late::isQueueThread()) return linger(lock, event);
  found.close();
  // No record can come now, so the waits for one are let through.
  for (const Event::Promise& promise : found->promises) reachMark(lock, *promise.mark);
}

aclrtIpcEventHandle shareEvent(aclrtEvent event) {
  Lock lock;
  const EventTable::Ref found = findUncapturedEvent(lock, event);
  if (found->flags != ACL_EVENT_IPC) {
    fail(ACL_ERROR_RT_PARAM_INVALID, "event has the flags {:#x}, but needs ACL_EVENT_IPC", found->flags);
  }
  std::optional<SharedEvent>& shared = found->shared;
  if (shared) return shared->handle();
  const aclrtIpcEventHandle handle = shared.emplace(lock).handle();
  if (found->record && !found->record->reached) announceRecord(*found);
  return handle;
}

aclrtEvent openSharedEvent(const aclrtIpcEventHandle& handle) {
  Lock lock;
  currentContext(lock);
  return events.create(Event{.kind = EventKind::kEx, .flags = ACL_EVENT_IPC, .shared = SharedEvent(handle)}).open();
}

void recordEvent(aclrtEvent event, aclrtStream stream) {
  Lock lock;
  const EventTable::Ref found = findEvent(lock, event);
  const StreamRef target = ownStream(lock, stream);
  requireCapturable(*found, *target);
  if (!target->capture() || found->kind != EventKind::kEx) return enqueueOrStore(lock, found, *target, enqueueRecord);
  requireRunsWork(*target);
  found->captured = target->capture()->record(*target);
  found->capture = target->capture();
  found->record = nullptr;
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
  enqueueOrStore(lock, found, *target, enqueueReset);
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
  } else if (target->capture() && found->record && found->kind == EventKind::kEx) {
    fail(ACL_ERROR_RT_CAPTURE_DEPENDENCY,
         "stream {} is being captured, so event must have been recorded in that capture", target->id);
  } else {
    enqueueOrStore(lock, found, *target, enqueueWait);
  }
}

void setWaitTimeout(uint32_t seconds) { Lock().state().waitSeconds = seconds; }

void synchronizeEvent(aclrtEvent event, int32_t timeout) {
  requireGiven("event", event);
  const Deadline deadline = deadlineAfter(timeout, ACL_ERROR_RT_PARAM_INVALID);
  Lock lock;
  const EventTable::Ref found = findUncapturedEvent(lock, event);
  const std::shared_ptr<Mark> record = found->record;
  const std::optional<WordCondition> elsewhere = recordElsewhere(*found);
  if (elsewhere ? !awaitArrival(lock, *elsewhere, deadline) : record && !awaitMark(lock, *record, deadline)) {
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
  if (const std::optional<WordCondition> record = recordElsewhere(*found)) return hasArrived(lock, *record);
  if (!found->record) return found->kind == EventKind::kEx;
  if (const StreamRef stream = streams.find(found->record->stream)) requireNotStopped(*stream->context);
  const bool isReset = found->kind == EventKind::kWithFlag && found->reset && found->reset->reached;
  return found->record->reached && witness(lock, *found->record) && !isReset;
}

bool tracksOnlyProgress(aclrtEvent event) noexcept {
  const EventTable::Ref found = events.find(event);
  return found && found->flags == ACL_EVENT_CAPTURE_STREAM_PROGRESS;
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
  return std::chrono::ceil<std::chrono::microseconds>(timeOf(lock, "event", event) - lock.state().start).count();
}

}  // namespace foothill::runtime
