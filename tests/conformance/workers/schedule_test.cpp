#include <array>
#include <bit>

#include "tests/support/named.h"
#include "tests/support/streams.h"

namespace foothill::test {
namespace {

// Where the fields lie, in bytes.
constexpr size_t kTokenBytesAt = 20, kRunFlagAt = 128, kFlagsAt = 256, kResultsAt = 272, kMicroBatchAt = 288;
constexpr size_t kNoticesAt = 384, kTokensAt = 400, kPollingIndexAt = 416, kLayersAt = 512, kSessionsAt = 528;
constexpr size_t kMicroBatchesAt = 544, kExpertsAt = 560, kListedAt = 576;
constexpr int32_t kNobody = INT32_MAX;

// Of two sessions with two micro batches, each of two tokens with `choices` choices.
class WorkerContext {
 public:
  explicit WorkerContext(uint32_t choices) { set(0, std::array<uint32_t, 4>{2, 2, 2, choices}).set(kRunFlagAt, 1); }

  template <class Field>
  WorkerContext& set(size_t at, const Field& field) {
    std::memcpy(&tensor.bytes[at], &field, sizeof field);
    return *this;
  }
  WorkerContext& point(size_t at, const void* address, uint64_t bytes) { return set(at, address).set(at + 8, bytes); }
  // To a new buffer with those contents.
  DeviceTensor give(size_t at, const HostTensor& contents) {
    buffers_.push_back(upload(contents));
    point(at, buffers_.back().data(), contents.bytes.size());
    return buffers_.back();
  }
  [[nodiscard]] WorkerContext with(size_t at, uint32_t field) const { return WorkerContext(*this).set(at, field); }

  HostTensor tensor = full(kI8, {1024}, 0);

 private:
  std::vector<DeviceTensor> buffers_;
};

void expectScheduled(const WorkerContext& before, const WorkerContext& after, int groupSize = 0) {
  const Arg context = becomes(before.tensor, after.tensor);
  if (groupSize == 0) return expectRowIn(kStrided, OP(InplaceAttentionWorkerScheduler), {context});
  expectRowIn(kDense, OP(InplaceFfnWorkerScheduler), {context, groupSize, 0});
}

Args combineArgs(const Arg& context, int needSchedule, const HostTensor& y) {
  return {context, f32({0.5, 2, -1, 0.25}, {2, 2}), i32({6}), 2, y.dtype == kBF16 ? 1 : 0, needSchedule, y, i32({7})};
}

// For results that count from `first`.
HostTensor combinedFrom(aclDataType dtype, double first) {
  constexpr double kWeights[2][3] = {{0.5, 2, 1}, {-1, 0.25, 1}};
  std::vector<Number> sums;
  for (int token = 0; token < 2; ++token) {
    for (int column = 0; column < 2; ++column) {
      double sum = 0;
      for (int choice = 0; choice < 3; ++choice)
        sum += kWeights[token][choice] * (first + 6 * token + 2 * choice + column);
      sums.emplace_back(sum);
    }
  }
  return tensorOf(dtype, sums, {2, 2});
}

// Four rows of two numbers, and three experts.
Named emptyBatch(const Arg& context, aclDataType dtype) {
  const HostTensor zeros = i32({0, 0, 0, 0});
  return {{"scheduleContext", context},
          {"expertNum", 3},
          {"maxOutShape", ints({2, 2, 1, 2})},
          {"tokenDtype", dtype == kI8 ? 2 : static_cast<int>(dtype == kBF16)},
          {"y", full(dtype, {4, 2}, 0)},
          {"groupList", full(kI64, {3, 2}, 0)},
          {"sessionIds", zeros},
          {"microBatchIds", zeros},
          {"tokenIds", zeros},
          {"expertOffsets", zeros},
          {"dynamicScale", f32({0, 0, 0, 0})},
          {"actualTokenNum", i64({0})}};
}

// These hold no address, so they also serve the tests of every operator.
TEST(Workers, ThatAreStoppedTakeNothing) {
  const HostTensor stopped = WorkerContext(3).with(kRunFlagAt, 0).tensor;
  expectRow(OP(InplaceAttentionWorkerScheduler), {becomes(stopped, stopped)});
  expectRow(OP(InplaceFfnWorkerScheduler), {becomes(stopped, stopped), 1, 0});
  for (const aclDataType dtype : {kF16, kBF16}) {
    expectRow(OP(AttentionWorkerCombine), combineArgs(stopped, 1, full(dtype, {2, 2}, 0)));
  }
  for (const aclDataType dtype : {kF16, kBF16, kI8}) {
    const Named call = emptyBatch(WorkerContext(1).with(kRunFlagAt, 0).tensor, dtype);
    expectRow(OP(FfnWorkerBatching), call.with("needSchedule", 1));
  }
}

TEST(AttentionWorker, TakesMicroBatchesInTurn) {
  WorkerContext context(1);
  const DeviceTensor flags = context.give(kFlagsAt, i32({1, 1, 1, 1}));
  expectScheduled(context.with(kMicroBatchAt, 1), context);
  expectEqual(flags.download(), i32({0, 0, 1, 1}));
  expectScheduled(context, context.with(kMicroBatchAt, 1));
  expectEqual(flags.download(), i32({0, 0, 0, 0}));
}

TEST(AttentionWorker, WaitsForEveryFlagOrForTheStop) {
  for (const bool stops : {false, true}) {
    WorkerContext context(1);
    const DeviceTensor flags = context.give(kFlagsAt, i32({1, 1, 1, 0}));
    const DeviceTensor onDevice = upload(context.tensor);
    Call call(OP(InplaceAttentionWorkerScheduler), {onDevice});
    const Lane lane;
    MUST(call.prepare());
    MUST(call.launch(lane));
    EXPECT_EQ(aclrtSynchronizeStreamWithTimeout(lane, 10), ACL_ERROR_RT_STREAM_SYNC_TIMEOUT);
    char* const byte = static_cast<char*>(stops ? onDevice.data() : flags.data()) + (stops ? kRunFlagAt : 12);
    MUST(aclrtMemset(byte, 1, stops ? 0 : 1, 1));
    lane.synchronize();
    expectEqual(onDevice.download(), (stops ? context.with(kRunFlagAt, 0) : context.with(kMicroBatchAt, 1)).tensor);
  }
}

TEST(AttentionWorker, WaitsNeitherPastTheLimitNorAtExit) {
  inChild({"ASCEND_GLOBAL_LOG_LEVEL=4"}, [] {
    WorkerContext context(1);
    context.give(kFlagsAt, i32({0, 0, 0, 0}));
    Call call(OP(InplaceAttentionWorkerScheduler), {context.tensor});
    MUST(call.prepare());
    call.makeRepeatable();
    MUST(aclrtSetOpExecuteTimeOut(1));
    MUST(call.launch());
    EXPECT_FAILS(aclrtSynchronizeStream(testStream()), ACL_ERROR_RT_AICPU_EXCEPTION, "still waited");
    MUST(aclrtSetOpExecuteTimeOut(0));
    MUST(call.launch());
    EXPECT_EQ(aclrtSynchronizeStreamWithTimeout(testStream(), 10), ACL_ERROR_RT_STREAM_SYNC_TIMEOUT);
    std::exit(static_cast<int>(testing::Test::HasFailure()));
  });
}

TEST(AttentionWorker, CombinesTheResultsOfItsMicroBatch) {
  for (const aclDataType dtype : {kF16, kBF16}) {
    WorkerContext context(3);
    context.give(kResultsAt, counting(dtype, {24}));
    expectRow(OP(AttentionWorkerCombine), combineArgs(context.tensor, 0, combinedFrom(dtype, 0)));

    const DeviceTensor flags = context.give(kFlagsAt, full(kI32, {12}, 1));
    const DeviceTensor onDevice = upload(context.tensor);
    expectRowIn(kDense, OP(AttentionWorkerCombine), combineArgs(onDevice, 1, combinedFrom(dtype, 12)));
    if (IsSkipped()) return;
    expectEqual(onDevice.download(), context.with(kMicroBatchAt, 1).tensor);
    expectEqual(flags.download(), i32({1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0}));
  }
}

TEST(Workers, FaultOnWildAddressesAndSizes) {
  WorkerContext context(3);
  const void* const live = context.give(kResultsAt, counting(kF16, {24})).data();
  const void* const freed = DeviceBuffer(1 << 20).at();
  const auto expectCombineFault = [](const WorkerContext& wrong, const std::vector<std::string>& fragments) {
    expectFault(OP(AttentionWorkerCombine), combineArgs(wrong.tensor, 0, blank(kF16, {2, 2})), fragments);
  };
  expectCombineFault(context.with(kMicroBatchAt, 2), {"micro_batch_id is 2"});
  expectCombineFault(context.with(4, 0), {"micro_batch_num is 0"});
  expectCombineFault(context.with(12, 2), {"selected_expert_num is 2"});
  expectCombineFault(context.point(kResultsAt, live, 23), {"token_data_buf has 23 bytes"});
  expectCombineFault(context.point(kResultsAt, live, UINT64_MAX), {"token_data_buf", "live device memory"});
  for (const void* wild : std::array<const void*, 4>{nullptr, freed, &context, std::bit_cast<void*>(UINTPTR_MAX)}) {
    context.point(kResultsAt, wild, 1 << 19).point(kFlagsAt, wild, 1 << 19).point(kNoticesAt, wild, 1 << 19);
    expectCombineFault(context, {"token_data_buf", "live device memory"});
    expectFault(OP(InplaceAttentionWorkerScheduler), {context.tensor}, {"token_info_buf"});
    expectFault(OP(InplaceFfnWorkerScheduler), {context.tensor, 1, 0}, {"token_info_buf"});
  }
}

TEST(FfnWorker, ListsTheGroupsThatHaveSent) {
  WorkerContext context(1);
  // Session 1 has sent both micro batches, and session 0 only the second.
  const DeviceTensor notices = context.give(kNoticesAt, i32({0, 9, 9, 9, 1, 4, 2, 0, 1, 5, 1, 1, 1, 6, kNobody, 2}));
  const DeviceTensor layers = context.give(kLayersAt, i32({-1, -1}));
  const DeviceTensor sessions = context.give(kSessionsAt, i32({-1, -1}));
  const DeviceTensor microBatches = context.give(kMicroBatchesAt, i32({-1, -1}));
  const DeviceTensor experts = context.give(kExpertsAt, i32({-1, -1, -1, -1}));

  expectScheduled(context, context.with(kListedAt, 2), 2);
  expectEqual(layers.download(), i32({4, 6}));
  expectEqual(sessions.download(), i32({0, 1}));
  expectEqual(microBatches.download(), i32({1, 1}));
  expectEqual(experts.download(), i32({2, 0, kNobody, 2}));
  expectEqual(notices.download(), i32({0, 9, 9, 9, 0, 4, kNobody, kNobody, 1, 5, 1, 1, 0, 6, kNobody, kNobody}));

  expectScheduled(context, context.with(kListedAt, 1).with(kPollingIndexAt, 1), 1);
  expectEqual(layers.download(), i32({5, 6}));
  expectEqual(sessions.download(), i32({1, 1}));
  expectEqual(microBatches.download(), i32({0, 1}));
  expectEqual(experts.download(), i32({1, 1, kNobody, 2}));
}

TEST(FfnWorker, SortsTheListedTokensByExpert) {
  for (const aclDataType dtype : {kF16, kBF16}) {
    // Choice c of token t in micro batch m of session s begins with 24s + 12m + 6t + 3c.
    WorkerContext context(2);
    context.set(kTokenBytesAt, 6).set(kListedAt, 2).give(kTokensAt, counting(dtype, {48}));
    context.give(kSessionsAt, i32({1, 0}));
    context.give(kMicroBatchesAt, i32({0, 1}));
    context.give(kExpertsAt, i32({2, kNobody, 1'000'000, 0, kNobody, 2, 0, kNobody}));
    const auto padded = [](aclDataType type, std::vector<Number> values, const Shape& shape) {
      values.resize(elementCount(shape), 0);
      return tensorOf(type, values, shape);
    };
    const Named call = emptyBatch(context.tensor, dtype)
                           .with({{"maxOutShape", ints({2, 3, 3, 2})},
                                  {"y", padded(dtype, {33, 34, 18, 19, 24, 25, 15, 16}, {18, 2})},
                                  {"groupList", i64({0, 2, 2, 2, 0, 0}, {3, 2})},
                                  {"sessionIds", padded(kI32, {1, 0, 1, 0}, {18})},
                                  {"microBatchIds", padded(kI32, {0, 1, 0, 1}, {18})},
                                  {"tokenIds", padded(kI32, {1, 1, 0, 0}, {18})},
                                  {"expertOffsets", padded(kI32, {1, 0, 0, 1}, {18})},
                                  {"dynamicScale", full(kF32, {18}, 0)},
                                  {"actualTokenNum", i64({4})}});
    const Op& op = OP(FfnWorkerBatching);
    expectRow(op, call);
    expectFault(op, call.with({{"expertNum", 2}, {"groupList", blank(kI64, {2, 2})}}).of(op), {"expert id is 2"});
    expectFault(op, call.with("scheduleContext", context.with(kListedAt, 3).tensor).of(op), {"out_num is 3"});
    expectFault(op, call.with("scheduleContext", context.with(kTokenBytesAt, 3).tensor).of(op), {"token_data_buf"});
  }
}

TEST(FfnWorker, BatchesQuantisedTokensStraightFromTheSessions) {
  WorkerContext context(1);
  HostTensor tokens = counting(kI8, {8, 6});
  for (size_t token = 0; token < 8; ++token) {
    const float scale = static_cast<float>(token) / 2;
    std::memcpy(&tokens.bytes[6 * token + 2], &scale, sizeof scale);
  }
  context.set(kTokenBytesAt, 6).give(kTokensAt, tokens);
  const DeviceTensor notices = context.give(kNoticesAt, i32({0, 0, 9, 9, 1, 0, 2, 1, 0, 0, 9, 9, 1, 0, kNobody, 1}));
  const DeviceTensor onDevice = upload(context.with(kPollingIndexAt, 1).tensor);
  const Named call = emptyBatch(onDevice, kI8)
                         .with({{"needSchedule", 1},
                                {"y", i8({18, 19, 42, 43, 12, 13, 0, 0}, {4, 2})},
                                {"groupList", i64({1, 2, 2, 1, 0, 0}, {3, 2})},
                                {"sessionIds", i32({0, 1, 0, 0})},
                                {"microBatchIds", i32({1, 1, 1, 0})},
                                {"tokenIds", i32({1, 1, 0, 0})},
                                {"dynamicScale", f32({1.5, 3.5, 1, 0})},
                                {"actualTokenNum", i64({3})}});
  expectRowIn(kDense, OP(FfnWorkerBatching), call.of(OP(FfnWorkerBatching)));
  if (IsSkipped()) return;
  expectEqual(onDevice.download(), context.tensor);
  expectEqual(notices.download(), i32({0, 0, 9, 9, 0, 0, kNobody, kNobody, 0, 0, 9, 9, 0, 0, kNobody, kNobody}));
}

TEST(Workers, RefuseOutputsOfAnotherShapeOrDType) {
  const HostTensor context = WorkerContext(3).tensor;
  expectRefusal(OP(AttentionWorkerCombine), combineArgs(context, 0, blank(kF16, {2, 3})), kInvalid, {"y", "[2, 2]"});
  expectRefusal(OP(FfnWorkerBatching), emptyBatch(context, kF16).with("tokenDtype", 2), {"y", "dtype"});
  expectRefusal(OP(FfnWorkerBatching), emptyBatch(context, kF16).with("tokenIds", i32({0})), {"tokenIds", "[4]"});
}

}  // namespace
}  // namespace foothill::test
