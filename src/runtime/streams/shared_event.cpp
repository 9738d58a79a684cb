#include "runtime/streams/shared_event.h"

#include <unistd.h>

#include <cstring>

#include "base/error.h"
#include "runtime/memory/memory.h"
#include "runtime/memory/shared_file.h"
#include "runtime/state/state.h"

namespace foothill::runtime {

struct SharedEvent::Counters {
  // Records on several streams may be reached in any order, so neighbours count apart.
  struct Lane {
    std::atomic<uint64_t> reached;
    std::atomic<int32_t> recorder;
  };

  Lane& laneOf(uint64_t record) { return lanes[record % std::size(lanes)]; }

  std::atomic<uint64_t> records;
  Lane lanes[15];
};

// torch_npu shares an event with each tensor, so many take one descriptor. No place is used twice, since other
// processes may still watch it.
struct EventSheet {
  static constexpr uint64_t kEvents = 256;
  static constexpr uint64_t kBytes = kEvents * sizeof(SharedEvent::Counters);

  SharedFile file{kBytes};
  std::shared_ptr<void> memory = file.map(0, kBytes);
  uint64_t used = 0;
};

namespace {

struct EventTicket {
  SharedFile::Ticket sheet;
  uint64_t place;
};
static_assert(sizeof(EventTicket) <= sizeof(aclrtIpcEventHandle));

}  // namespace

SharedEvent::SharedEvent(const Lock& lock) {
  std::shared_ptr<EventSheet>& sheet = lock.state().eventSheet;
  if (!sheet || sheet->used == EventSheet::kEvents || !sheet->file.isOwn()) sheet = std::make_shared<EventSheet>();
  const EventTicket ticket{sheet->file.ticket(), sheet->used++};
  std::memcpy(&handle_, &ticket, sizeof ticket);
  counters_ = {sheet, static_cast<Counters*>(sheet->memory.get()) + ticket.place};
}

SharedEvent::SharedEvent(const aclrtIpcEventHandle& handle) : handle_(handle) {
  EventTicket ticket{};
  std::memcpy(&ticket, &handle, sizeof ticket);
  const SharedFile file("handle", ticket.sheet);
  if (ticket.place >= EventSheet::kEvents || file.bytes() != EventSheet::kBytes) {
    fail(ACL_ERROR_RT_PARAM_INVALID, "handle must come from aclrtIpcGetEventHandle, but did not");
  }
  const std::shared_ptr<void> memory = file.map(0, EventSheet::kBytes);
  counters_ = {memory, static_cast<Counters*>(memory.get()) + ticket.place};
}

SharedEvent::Pending SharedEvent::beginRecord() const {
  const uint64_t number = ++counters_->records;
  const int32_t recorder = getpid();
  counters_->laneOf(number).recorder = recorder;
  return {number, leaseOf([counters = counters_, number, recorder] {
            // A forked child runs a copy of its parent's queue.
            if (getpid() != recorder) return;
            std::atomic<uint64_t>& reached = counters->laneOf(number).reached;
            uint64_t before = reached;
            while (before < number && !reached.compare_exchange_weak(before, number)) continue;
          })};
}

uint64_t SharedEvent::latestRecord() const { return counters_->records; }

bool SharedEvent::isReached(uint64_t record) const {
  const Counters::Lane& lane = counters_->laneOf(record);
  if (lane.reached >= record) return true;
  const int32_t recorder = lane.recorder;
  if (recorder != 0 && hasEnded(recorder) && lane.recorder == recorder && lane.reached < record) {
    fail(FOOTHILL_FAULT, "process {} recorded the event, but ended before its stream came to that", recorder);
  }
  return lane.reached >= record;
}

}  // namespace foothill::runtime
