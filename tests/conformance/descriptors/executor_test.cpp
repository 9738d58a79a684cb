#include <aclnnop/aclnn_le_scalar.h>
#include <aclnnop/aclnn_mul.h>

#include <thread>

#include "tests/support/streams.h"

namespace foothill::test {
namespace {

void launchAndWait(Call& call) {
  require(call.launch(), "Phase two");
  require(aclrtSynchronizeStream(testStream()), "aclrtSynchronizeStream");
}

void prepareRepeatable(Call& call) {
  require(call.prepare(), "Phase one");
  call.makeRepeatable();
}

// x *= x transposed, which no backend can do without a copy.
Args callWithWorkspace() {
  const DeviceTensor x = upload(f32({1, 2, 3, 4}, {2, 2}));
  return {x, x.view({{2, 2}, {1, 2}})};
}

TEST(Executor, ReadsDataAtLaunchAndAllElseInPhaseOne) {
  const DeviceTensor x = upload(f32({1, 2, 3}));
  Call call(OP(Muls), {x, 2, blank(kF32, {3})});
  require(call.prepare(), "Phase one");
  run(OP(InplaceMuls), {x, 10});
  const int64_t one = 1;
  ASSERT_EQ(aclInitTensor(x.get(), &one, 1, kI8, nullptr, 0, ACL_FORMAT_ND, &one, 1, nullptr), 0);
  launchAndWait(call);
  expectEqual(call.result(), f32({20, 40, 60}));
}

TEST(Executor, OutlivesItsDescriptors) {
  makesAMistake();
  const DeviceTensor x = upload(f32({1, 2}));
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
  require(aclnnInplaceMulsGetWorkspaceSize(createTensor(x.descriptor()).get(), createScalar(3).get(), &size, &executor),
          "Phase one");
  const auto newcomer = createTensor({.shape = {9}});
  const DeviceBuffer workspace(size + 1);
  ASSERT_EQ(aclnnInplaceMuls(workspace.at(), size, executor, testStream()), 0) << recentError();
  ASSERT_EQ(aclrtSynchronizeStream(testStream()), 0);
  expectEqual(x.download(), f32({3, 6}));
}

TEST(Executor, MayWaitWhileOthersArePlannedAndRunOnAnotherThread) {
  std::vector<std::unique_ptr<Call>> calls;
  for (int i = 0; i < 300; ++i) {
    calls.push_back(std::make_unique<Call>(OP(InplaceMuls), Args{i32({1, 2}), i}));
    require(calls.back()->prepare(), "Phase one");
  }
  aclrtContext context = nullptr;
  require(aclrtGetCurrentContext(&context), "aclrtGetCurrentContext");
  std::thread([&] {
    ASSERT_EQ(aclrtSetCurrentContext(context), 0);
    for (size_t i = calls.size(); i-- > 0;) EXPECT_EQ(calls[i]->launch(), 0);
    EXPECT_EQ(aclrtSynchronizeStream(testStream()), 0);
  }).join();
  for (size_t i = 0; i < calls.size(); ++i) expectEqual(calls[i]->result(), i32({i, 2 * i}));
}

TEST(Executor, RunsOnTheDefaultStreamThroughAnyFunctionOfItsFamily) {
  Call call(OP(Muls), {f32({2}), 3, f32({0})});
  require(call.prepare(), "Phase one");
  ASSERT_EQ(aclnnInplaceMuls(call.workspace(), call.workspaceSize(), call.releaseExecutor(), nullptr), 0);
  ASSERT_EQ(aclrtSynchronizeStream(nullptr), 0);
  expectEqual(call.result(), f32({6}));
}

TEST(Executor, IsRefusedByAnotherFamily) {
  makesAMistake();
  Call call(OP(InplaceMuls), {f32({2}), 3});
  require(call.prepare(), "Phase one");
  EXPECT_FAILS(aclnnLeScalar(call.workspace(), call.workspaceSize(), call.releaseExecutor(), testStream()), kInvalid,
               "aclnnInplaceMuls");
  expectEqual(call.result(), f32({2}));
}

TEST(Executor, IsUsedUpByALaunch) {
  makesAMistake();
  Call call(OP(InplaceMuls), {f32({2}), 3});
  require(call.prepare(), "Phase one");
  aclOpExecutor* const executor = call.executor();
  launchAndWait(call);
  EXPECT_FAILS(aclnnInplaceMuls(call.workspace(), call.workspaceSize(), executor, testStream()), kInvalid, "executor");
  EXPECT_FAILS(aclDestroyAclOpExecutor(executor), ACLNN_ERR_INNER, "executor");
  expectEqual(call.result(), f32({6}));
}

TEST(Executor, NeedsTheWorkspaceItAskedFor) {
  makesAMistake();
  Call shortOfOne(OP(InplaceMul), callWithWorkspace());
  require(shortOfOne.prepare(), "Phase one");
  const uint64_t size = shortOfOne.workspaceSize();
  if (size == 0 && isPlugInBackend()) GTEST_SKIP() << "This backend stages in its own memory.";
  ASSERT_GT(size, 0);
  EXPECT_FAILS(aclnnInplaceMul(shortOfOne.workspace(), size - 1, shortOfOne.releaseExecutor(), testStream()), kInvalid,
               "workspaceSize", std::to_string(size - 1), std::to_string(size));
  expectEqual(shortOfOne.result(), f32({1, 2, 3, 4}, {2, 2}));

  Call none(OP(InplaceMul), callWithWorkspace());
  prepareRepeatable(none);
  EXPECT_FAILS(aclnnInplaceMul(nullptr, size, none.executor(), testStream()), kNull, "workspace");
  EXPECT_EQ(aclDestroyAclOpExecutor(none.releaseExecutor()), ACLNN_ERR_INNER) << "The launch should have freed it";
}

TEST(Executor, TakesAWorkspaceAtAnyAddress) {
  for (const size_t skipped : {0, 1, 32}) {
    Call call(OP(InplaceMul), callWithWorkspace());
    require(call.prepare(), "Phase one");
    const auto size = static_cast<int64_t>(call.workspaceSize());
    const DeviceTensor workspace(blank(kU8, {size}), {{size}, {1}, static_cast<int64_t>(skipped)});
    void* const start = static_cast<uint8_t*>(workspace.data()) + skipped;
    ASSERT_EQ(aclnnInplaceMul(start, call.workspaceSize(), call.releaseExecutor(), testStream()), 0) << recentError();
    ASSERT_EQ(aclrtSynchronizeStream(testStream()), 0);
    expectEqual(call.result(), f32({1, 6, 6, 16}, {2, 2}));
    static_cast<void>(workspace.download());
  }
}

TEST(Executor, NeedsDataAddressesOnlyAtLaunch) {
  makesAMistake();
  Call call(OP(Mul), {f32({1}), Descriptor{.shape = {1}}, f32({5})});
  require(call.prepare(), "Phase one");
  EXPECT_FAILS(call.launch(), kNull, "aclnnMul", "other", "null");
  expectEqual(call.result(), f32({5}));
}

TEST(Executor, NeedsAContextAtLaunch) {
  makesAMistake();
  Call call(OP(InplaceMuls), {f32({2}), 3});
  require(call.prepare(), "Phase one");
  static_cast<void>(call.workspace());
  std::thread([&] { EXPECT_FAILS(call.launch(), ACLNN_ERR_RUNTIME_ERROR, "aclnnInplaceMuls", "context"); }).join();
  expectEqual(call.result(), f32({2}));
}

TEST(Executor, FunctionsRefuseNullAndStrangers) {
  makesAMistake();
  EXPECT_FAILS(aclnnMul(nullptr, 0, nullptr, testStream()), kNull, "executor");
  EXPECT_FAILS(aclSetAclOpExecutorRepeatable(nullptr), ACLNN_ERR_INNER_NULLPTR, "executor");
  EXPECT_FAILS(aclDestroyAclOpExecutor(nullptr), ACLNN_ERR_INNER_NULLPTR, "executor");
  const auto tensor = createTensor({});
  EXPECT_FAILS(aclDestroyAclOpExecutor(reinterpret_cast<aclOpExecutor*>(tensor.get())), ACLNN_ERR_INNER, "executor");
}

TEST(RepeatableExecutor, RunsAgainAndAgain) {
  Call call(OP(InplaceMul), callWithWorkspace());
  prepareRepeatable(call);
  for (int i = 0; i < 3; ++i) launchAndWait(call);
  expectEqual(call.result(), f32({1, 1296, 1296, 65536}, {2, 2}));
}

TEST(RepeatableExecutor, FollowsEveryWayToRebind) {
  using Rebind = aclnnStatus (*)(aclOpExecutor*, size_t, aclTensor*, void*);
  const Rebind raw = [](aclOpExecutor*, size_t, aclTensor* tensor, void* to) {
    return aclSetRawTensorAddr(tensor, to);
  };
  struct Way {
    Rebind input;
    Rebind output;
    size_t outputIndex;
  };
  for (const Way& way :
       {Way{aclSetInputTensorAddr, aclSetOutputTensorAddr, 0}, Way{aclSetTensorAddr, aclSetTensorAddr, 2},
        Way{AclSetInputTensorAddr, AclSetOutputTensorAddr, 0}, Way{AclSetTensorAddr, AclSetTensorAddr, 2},
        Way{raw, raw, 0}}) {
    Call call(OP(Mul), {f32({1, 2}), f32({3, 4}), blank(kF32, {2})}, {kOffset});
    prepareRepeatable(call);
    launchAndWait(call);
    const DeviceTensor other = upload(f32({10, 20}), kOffset);
    const DeviceTensor out = upload(blank(kF32, {2}), kOffset);
    EXPECT_EQ(way.input(call.executor(), 1, call.tensor(1).get(), other.data()), 0);
    EXPECT_EQ(way.output(call.executor(), way.outputIndex, call.tensor(2).get(), out.data()), 0);
    launchAndWait(call);
    expectEqual(out.download(), f32({10, 40}));
    expectEqual(call.result(), f32({3, 8}));
  }
}

TEST(RepeatableExecutor, RebindsMembersOfAList) {
  for (const auto rebind : {aclSetDynamicInputTensorAddr, aclSetDynamicOutputTensorAddr, aclSetDynamicTensorAddr,
                            AclSetDynamicInputTensorAddr, AclSetDynamicOutputTensorAddr, AclSetDynamicTensorAddr}) {
    const DeviceTensor x = upload(f32({2}, {}));
    const aclTensor* members[] = {nullptr,
                                  aclCreateTensor(nullptr, 0, kF32, nullptr, 0, ACL_FORMAT_ND, nullptr, 0, nullptr)};
    const std::shared_ptr<aclTensorList> list(aclCreateTensorList(members, 2), aclDestroyTensorList);
    Call call(OP(InplaceMuls), {members[1], 3});
    prepareRepeatable(call);
    EXPECT_EQ(rebind(call.executor(), 0, 1, list.get(), x.data()), 0);
    launchAndWait(call);
    expectEqual(x.download(), f32({6}, {}));
    EXPECT_FAILS(rebind(call.executor(), 0, 0, list.get(), x.data()), ACLNN_ERR_INNER_NULLPTR, "null");
    EXPECT_FAILS(rebind(call.executor(), 0, 1, nullptr, x.data()), ACLNN_ERR_INNER_NULLPTR, "tensors");
    EXPECT_FAILS(rebind(call.executor(), 0, 2, list.get(), x.data()), kInvalid, "relativeIndex", "2");
  }
}

TEST(RepeatableExecutor, GoesByTheDescriptorNotTheIndex) {
  makesAMistake();
  Call call(OP(Muls), {f32({1}), 2, f32({0})});
  prepareRepeatable(call);
  const DeviceTensor five = upload(f32({5}));
  const DeviceTensor stranger = upload(f32({7}));
  EXPECT_EQ(aclSetInputTensorAddr(call.executor(), 0, stranger.get(), five.data()), 0);
  launchAndWait(call);
  expectEqual(call.result(), f32({2}), "a tensor that the executor never saw");
  EXPECT_EQ(aclSetOutputTensorAddr(call.executor(), 99, call.tensor(0).get(), five.data()), 0);
  launchAndWait(call);
  expectEqual(call.result(), f32({10}), "a wrong index");

  EXPECT_FAILS(aclSetTensorAddr(call.executor(), 0, nullptr, five.data()), ACLNN_ERR_INNER_NULLPTR, "tensor");
  EXPECT_FAILS(aclSetTensorAddr(nullptr, 0, call.tensor(0).get(), stranger.data()), ACLNN_ERR_INNER_NULLPTR,
               "executor");
  launchAndWait(call);
  expectEqual(call.result(), f32({14}), "the address is stored before a null executor is refused");
}

TEST(RepeatableExecutor, CopesWithOverlapThatRebindingMakesOrEnds) {
  constexpr int64_t kCount = 1500;
  const View row{{kCount}, {1}};
  const DeviceTensor storage = upload(counting(kI32, {3 * kCount}));
  const auto address = [&](int64_t element) { return static_cast<int32_t*>(storage.data()) + element; };
  for (const int64_t plannedAt : {int64_t{-1}, int64_t{0}, int64_t{3}, 2 * kCount}) {
    // -1 stands for a plan made with no addresses at all.
    const auto self = createTensor({.dtype = kI32, .shape = {kCount}, .data = plannedAt < 0 ? nullptr : address(0)});
    const auto out =
        createTensor({.dtype = kI32, .shape = {kCount}, .data = plannedAt < 0 ? nullptr : address(plannedAt)});
    Call call(OP(Muls), {self.get(), 1, out.get()});
    prepareRepeatable(call);
    require(aclSetInputTensorAddr(call.executor(), 0, self.get(), address(0)), "aclSetInputTensorAddr");
    for (const int64_t outAt : {int64_t{1}, int64_t{0}, kCount - 1, kCount}) {
      run(OP(Muls), {counting(kI32, {kCount}), 1, storage.view(row)});
      require(aclSetOutputTensorAddr(call.executor(), 0, out.get(), address(outAt)), "aclSetOutputTensorAddr");
      launchAndWait(call);
      expectEqual(storage.view({row.shape, row.strides, outAt}).download(), counting(kI32, {kCount}),
                  "planned at " + std::to_string(plannedAt) + ", run at " + std::to_string(outAt));
    }
  }
}

TEST(RepeatableExecutor, SeparatesTwoDescriptorsThatBeganAsOneView) {
  const DeviceTensor x = upload(f32({2, 3}));
  const DeviceTensor twin = x.view({{2}, {1}});
  Call call(OP(Mul), {x, twin, blank(kF32, {2})});
  prepareRepeatable(call);
  const DeviceTensor y = upload(f32({10, 100}));
  require(aclSetInputTensorAddr(call.executor(), 1, twin.get(), y.data()), "aclSetInputTensorAddr");
  launchAndWait(call);
  expectEqual(call.result(), f32({20, 300}));
}

TEST(RepeatableExecutor, QueuedLaunchesKeepTheirAddressesAndOutliveIt) {
  aclrtEvent gate = nullptr;
  require(aclrtCreateEventWithFlag(&gate, ACL_EVENT_SYNC), "aclrtCreateEventWithFlag");
  const DeviceTensor second = upload(f32({5}));
  Call call(OP(InplaceMuls), {f32({2}), 3});
  prepareRepeatable(call);
  static_cast<void>(call.workspace());
  require(aclrtStreamWaitEvent(testStream(), gate), "aclrtStreamWaitEvent");
  EXPECT_EQ(call.launch(), 0);
  EXPECT_EQ(aclSetRawTensorAddr(call.tensor(0).get(), second.data()), 0);
  EXPECT_EQ(call.launch(), 0);
  EXPECT_EQ(aclDestroyAclOpExecutor(call.releaseExecutor()), 0);
  require(aclrtRecordEvent(gate, nullptr), "aclrtRecordEvent");
  require(aclrtSynchronizeStream(testStream()), "aclrtSynchronizeStream");
  expectEqual(call.result(), f32({6}));
  expectEqual(second.download(), f32({15}));
  EXPECT_EQ(aclrtDestroyEvent(gate), 0);
}

}  // namespace
}  // namespace foothill::test
