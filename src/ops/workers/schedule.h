#pragma once

#include "ir/errand.h"
#include "ops/common/definition.h"

// The context that torch_npu._afd makes for a worker that runs only attention, or only experts.
namespace foothill::ops {

inline constexpr int64_t kScheduleBytes = 1024;
// So that the product of four counts fits 64 bits.
inline constexpr int64_t kMostInSchedule = UINT16_MAX;

struct ScheduleFields {
  struct Buffer {
    FoothillAddress address;
    uint64_t bytes;
  };

  uint32_t sessions;
  uint32_t microBatches;
  uint32_t tokens;   // of a micro batch
  uint32_t choices;  // of a token, with the shared expert
  uint32_t experts;
  uint32_t ffnTokenBytes;
  int8_t gapBeforeControl[104];

  int32_t isRunning;
  int8_t gapBeforeAttention[124];

  Buffer attentionFlags;   // I32 [microBatches, tokens, choices]
  Buffer attentionTokens;  // [microBatches, tokens, choices, H]
  uint32_t microBatch;
  int8_t gapBeforeFfn[92];

  Buffer ffnNotices;  // I32 [sessions, microBatches, a flag + a layer + tokens * choices experts]
  Buffer ffnTokens;   // [sessions, microBatches, tokens, choices, ffnTokenBytes]
  uint64_t pollingIndex;
  int8_t gapBeforeLists[88];

  Buffer listedLayers;
  Buffer listedSessions;
  Buffer listedMicroBatches;
  Buffer listedExperts;
  uint32_t listed;
};
static_assert(offsetof(ScheduleFields, listed) == 576);

// Where a call's context lies, for its errand.
struct SchedulePlace {
  explicit SchedulePlace(Input context);

  const char* name;
  int slot;
  int64_t offset;
  int64_t stride;
};

// The context as an attempt finds it. Counts that make no sense are a fault.
class Schedule : public ScheduleFields {
 public:
  Schedule(Attempt& attempt, const SchedulePlace& place);

  uint64_t choicesInBatch() const { return uint64_t{tokens} * choices; }
  DeviceBytes hold(const char* name, Buffer buffer) const { return attempt.hold(name, buffer.address, buffer.bytes); }
  // Nothing announces a flag, so the pause grows with the wait.
  std::chrono::nanoseconds pause() const;
  // Only that field is written, since the program may stop the schedule meanwhile.
  template <class Field>
  void set(Field ScheduleFields::*field, std::type_identity_t<Field> value) {
    this->*field = value;
    move(true, &(this->*field), sizeof value);
  }

  Attempt& attempt;

 private:
  void move(bool toDevice, void* field, int64_t bytes);

  SchedulePlace place_;
};

void faultUnlessWithin(const char* name, int64_t value, int64_t least, int64_t most);

}  // namespace foothill::ops
