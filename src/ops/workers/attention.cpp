// The worker that runs attention, and is sent the experts' results.
#include "math/axis.h"
#include "ops/workers/schedule.h"

namespace foothill::ops {
namespace {

uint32_t nextMicroBatch(const Schedule& schedule) {
  return static_cast<uint32_t>((uint64_t{schedule.microBatch} + 1) % schedule.microBatches);
}

DeviceBytes nextFlags(const Schedule& schedule) {
  return schedule.hold("token_info_buf", schedule.attentionFlags)
      .record(nextMicroBatch(schedule), schedule.choicesInBatch() * sizeof(int32_t));
}

bool nextHasArrived(const Schedule& schedule) {
  return std::ranges::all_of(schedule.attempt.readInts(nextFlags(schedule)), [](int32_t flag) { return flag == 1; });
}

void takeNext(Schedule& schedule) {
  schedule.attempt.writeInts(nextFlags(schedule), std::vector<int32_t>(schedule.choicesInBatch()));
  schedule.set(&ScheduleFields::microBatch, nextMicroBatch(schedule));
}

}  // namespace

extern constexpr Rules aclnnInplaceAttentionWorkerSchedulerRules{
    kExact,
    {rule::dtypes("scheduleContextRef", {DType::kI8}), rule::rank("scheduleContextRef", 1),
     rule::extent("scheduleContextRef", 0, kScheduleBytes, kScheduleBytes)}};
void aclnnInplaceAttentionWorkerScheduler(Errand& errand, Output scheduleContextRef) {
  errand.attempt = [place = SchedulePlace(scheduleContextRef)](Attempt& attempt) {
    Schedule schedule(attempt, place);
    if (schedule.isRunning == 0) return Errand::kDone;
    if (!nextHasArrived(schedule)) return schedule.pause();
    takeNext(schedule);
    return Errand::kDone;
  };
}

// op-plugin's test passes torch.half, which arrives as 5.
extern constexpr Rules aclnnAttentionWorkerCombineRules{
    kAccumulated,
    {rule::dtypes("scheduleContext", {DType::kI8}), rule::dtypes("expertScales", {DType::kF32}),
     rule::dtypes("layerId nextLayerId", {DType::kI32}), rule::dtypes("y", {DType::kF16, DType::kBF16}),
     rule::rank("scheduleContext layerId nextLayerId", 1), rule::rank("expertScales y", 2),
     rule::extent("scheduleContext", 0, kScheduleBytes, kScheduleBytes), rule::extent("layerId nextLayerId", 0, 1, 1),
     rule::notEmpty("expertScales"), rule::range("hiddenSize", 1), rule::oneOf("tokenDtype", {0, 1, 5}),
     rule::oneOf("needSchedule", {0, 1})}};
void aclnnAttentionWorkerCombine(Errand& errand, Input scheduleContext, Input expertScales, Input layerId,
                                 int64_t hiddenSize, int64_t tokenDtype, int64_t needSchedule, Output y,
                                 Output nextLayerId) {
  Graph& g = errand.graph;
  const Value scales = g.load(expertScales);
  const int64_t tokens = scales.extent(0);
  const int64_t routed = scales.extent(1);
  require::dtypeIn({tokenDtype == 1 ? DType::kBF16 : DType::kF16}, y);
  require::shapeIs(y, Shape{tokens, hiddenSize});

  const Delivery rows = errand.deliver(y.dtype(), Shape{tokens, routed + 1, hiddenSize});
  errand.attempt = [=, place = SchedulePlace(scheduleContext), waits = needSchedule == 1](Attempt& attempt) {
    Schedule schedule(attempt, place);
    faultUnlessWithin("micro_batch_size", schedule.tokens, tokens, tokens);
    faultUnlessWithin("selected_expert_num", schedule.choices, routed + 1, routed + 1);
    const DeviceBytes to = rows.in(attempt.workspace());
    if (waits && schedule.isRunning == 0) {
      attempt.write(to, std::vector<char>(to.size).data());
      return Errand::kDone;
    }
    if (waits && !nextHasArrived(schedule)) return schedule.pause();
    const uint32_t microBatch = waits ? nextMicroBatch(schedule) : schedule.microBatch;
    faultUnlessWithin("micro_batch_id", microBatch, 0, schedule.microBatches - 1);
    attempt.copy(to, schedule.hold("token_data_buf", schedule.attentionTokens).record(microBatch, to.size));
    if (waits) takeNext(schedule);
    return Errand::kDone;
  };

  const Value weighted = wide(slice(rows.value, 1, 0, routed)) * unsqueeze(scales, 2);
  g.store(pick(sum(weighted, 1), 1, 0) + wide(pick(rows.value, 1, routed)), y);
  g.store(g.load(layerId) + 1, nextLayerId);
}

}  // namespace foothill::ops
