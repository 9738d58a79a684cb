#include "ops/workers/schedule.h"

namespace foothill::ops {

SchedulePlace::SchedulePlace(Input context)
    : name(context.name()), slot(context.slot()), offset(context.view().offset), stride(context.strides()[0]) {
  context.checkAddressable();
}

Schedule::Schedule(Attempt& attempt, const SchedulePlace& place) : ScheduleFields{}, attempt(attempt), place_(place) {
  move(false, static_cast<ScheduleFields*>(this), sizeof(ScheduleFields));
  faultUnlessWithin("session_num", sessions, 1, kMostInSchedule);
  faultUnlessWithin("micro_batch_num", microBatches, 1, kMostInSchedule);
  faultUnlessWithin("micro_batch_size", tokens, 1, kMostInSchedule);
  faultUnlessWithin("selected_expert_num", choices, 1, kMostInSchedule);
}

std::chrono::nanoseconds Schedule::pause() const {
  return std::clamp<std::chrono::nanoseconds>(attempt.waited() / 8, std::chrono::microseconds(20),
                                              std::chrono::milliseconds(20));
}

void Schedule::move(bool toDevice, void* field, int64_t bytes) {
  auto* const first = static_cast<char*>(field);
  const int64_t start = first - reinterpret_cast<char*>(static_cast<ScheduleFields*>(this));
  const int64_t run = place_.stride == 1 ? bytes : 1;
  for (int64_t done = 0; done < bytes; done += run) {
    const auto offset = static_cast<uint64_t>(place_.offset + (start + done) * place_.stride);
    const DeviceBytes piece = attempt.hold(place_.name, attempt.addressOf(place_.slot) + offset, run);
    toDevice ? attempt.write(piece, first + done) : attempt.read(first + done, piece);
  }
}

void faultUnlessWithin(const char* name, int64_t value, int64_t least, int64_t most) {
  if (value >= least && value <= most) return;
  fail(FOOTHILL_FAULT, "{} is {}, but must be from {} to {}", name, value, least, most);
}

}  // namespace foothill::ops
