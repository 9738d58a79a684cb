#include <unistd.h>

#include "tests/support/streams.h"

namespace foothill::test {
namespace {

constexpr aclError kBadIndex = ACL_ERROR_RT_AICPU_EXCEPTION;

TEST(Streams, WorkQueuesInOrderAndAdvancesWhileTheProgramPolls) {
  const Floats x{2, 3};
  const Floats y{0, 0};
  const Lane lane;
  Gate gate(lane);
  lane.mul(x, x, y);
  lane.mul(y, x, y);
  MUST(aclrtMemsetAsync(x.data(), x.bytes(), 0, sizeof(float), lane));
  EXPECT_FALSE(lane.isDone());
  gate.open();
  pollUntil([&] { return lane.isDone(); });
  EXPECT_EQ(y.read(), (Values{8, 27}));
  EXPECT_EQ(x.read(), (Values{0, 3}));
}

TEST(Streams, QueuedWorkOutlivesItsDescriptorsAndWaitsItsTurn) {
  const Floats x{3};
  const Lane lane;
  const Lane other;
  const Event go = Event::withFlag();
  MUST(aclrtStreamWaitEvent(lane, go));
  lane.mul(floatsAt(x.data(), 1).get(), floatsAt(x.data(), 1).get(), floatsAt(x.data(), 1).get());
  EXPECT_EQ(x.read(), Values{3});
  writeFloats(x.data(), {4});
  MUST(aclrtRecordEvent(go, other));
  lane.synchronize();
  EXPECT_EQ(x.read(), Values{16});
}

TEST(Streams, NullIsTheDefaultStreamWhichWaitsForNoOther) {
  const Floats x{5};
  const Lane lane;
  const Gate gate(lane);
  MUST(lane.tryMul(x, x, x, nullptr));
  aclrtStream standard = nullptr;
  MUST(aclrtCtxGetCurrentDefaultStream(&standard));
  MUST(aclrtSynchronizeStream(standard));
  EXPECT_EQ(x.read(), Values{25});

  int32_t ids[3] = {};
  MUST(aclrtStreamGetId(nullptr, &ids[0]));
  MUST(aclrtStreamGetId(standard, &ids[1]));
  MUST(aclrtStreamGetId(lane, &ids[2]));
  EXPECT_EQ(ids[0], ids[1]);
  EXPECT_NE(ids[0], ids[2]);
  EXPECT_FAILS(aclrtDestroyStream(standard), ACL_ERROR_RT_PARAM_INVALID, "default stream");
}

TEST(Streams, ATimeoutLeavesTheWorkGoing) {
  const Floats x{2};
  const Lane lane;
  Gate gate(lane);
  lane.mul(x, x, x);
  EXPECT_FAILS(aclrtSynchronizeStreamWithTimeout(lane, 1), ACL_ERROR_RT_STREAM_SYNC_TIMEOUT, "timeout");
  EXPECT_FAILS(aclrtSynchronizeDeviceWithTimeout(1), ACL_ERROR_RT_STREAM_SYNC_TIMEOUT, "1 ms");
  gate.open();
  MUST(aclrtSynchronizeDeviceWithTimeout(-1));
  EXPECT_EQ(x.read(), Values{4});
  MUST(aclrtSynchronizeStreamWithTimeout(lane, 1));
  EXPECT_FAILS(aclrtSynchronizeStreamWithTimeout(lane, 0), ACL_ERROR_RT_PARAM_INVALID, "timeout is 0");
  EXPECT_FAILS(aclrtSynchronizeDeviceWithTimeout(-2), ACL_ERROR_RT_PARAM_INVALID, "timeout is -2");
}

TEST(Streams, DestroyingWaits) {
  const Floats x{2};
  Lane lane;
  MUST(aclrtLaunchHostFunc(
      lane, [](void*) { usleep(20000); }, nullptr));
  lane.mul(x, x, x);
  MUST(aclrtDestroyStream(lane.release()));
  EXPECT_EQ(x.read(), Values{4});
}

TEST(Streams, ForcedDestroyingDropsWhatHasNotStartedAndHangsNobody) {
  const Floats x{2};
  Lane lane;
  const Lane waiter;
  const Event event;
  Gate gate(lane);
  gate.waitUntilEntered();
  lane.mul(x, x, x);
  MUST(aclrtRecordEvent(event, lane));
  MUST(aclrtStreamWaitEvent(waiter, event));
  MUST(aclrtDestroyStreamForce(lane.release()));
  waiter.synchronize();
  gate.open();
  EXPECT_EQ(x.read(), Values{2});
}

TEST(Streams, HintsAreOnlyReadBackAndAPersistentOneRunsNothing) {
  int32_t range[2] = {-1, -1};
  MUST(aclrtDeviceGetStreamPriorityRange(&range[0], &range[1]));
  EXPECT_EQ(std::pair(range[0], range[1]), std::pair(7, 0));
  const Floats x{2};
  const Lane owner;
  for (const uint32_t flag : {uint32_t{ACL_STREAM_PERSISTENT}, ACL_STREAM_FAST_SYNC | ACL_STREAM_HUGE | 0x8000}) {
    aclrtStream stream = nullptr;
    MUST(aclrtCreateStreamWithConfig(&stream, 9, flag));
    uint32_t traits[2] = {};
    MUST(aclrtStreamGetPriority(stream, &traits[0]));
    MUST(aclrtStreamGetFlags(stream, &traits[1]));
    EXPECT_EQ(std::pair(traits[0], traits[1]), std::pair(7U, flag & 0xFF));
    if (flag == ACL_STREAM_PERSISTENT) {
      EXPECT_FAILS(owner.tryMul(x, x, x, stream), 361001, "ACL_STREAM_PERSISTENT");
    } else {
      MUST(owner.tryMul(x, x, x, stream));
    }
    MUST(aclrtSynchronizeStream(stream));
    EXPECT_EQ(x.read(), Values{flag == ACL_STREAM_PERSISTENT ? 2.0F : 4.0F});
    MUST(aclrtDestroyStream(stream));
  }
}

TEST(Streams, ADeviceHasOnlySoMany) {
  inChild({}, [] {
    MUST(aclrtSetDevice(0));
    aclrtStream stream = nullptr;
    for (int count = 1; count < 1984; ++count) MUST(aclrtCreateStream(&stream));
    EXPECT_FAILS(aclrtCreateStream(&stream), ACL_ERROR_RT_NO_STREAM_RESOURCE, "1984");
    MUST(aclrtDestroyStream(stream));
    MUST(aclrtCreateStream(&stream));
  });
}

TEST(Faults, TheFirstIsReportedOnceAndLaterWorkRuns) {
  for (const bool queued : {false, true}) {
    const Floats x{2};
    Lane lane;
    const Lane other;
    const Event go = Event::withFlag();
    if (queued) MUST(aclrtStreamWaitEvent(lane, go));
    lane.fault(71);
    lane.fault(72);
    lane.mul(x, x, x);
    MUST(aclrtRecordEvent(go, other));
    other.synchronize();
    EXPECT_FAILS(aclrtSynchronizeStream(lane), kBadIndex, "aclnnInplaceScatter", "71");
    lane.synchronize();
    EXPECT_EQ(x.read(), Values{4});
  }
}

TEST(Faults, AnyKindOfSynchroniseReportsOne) {
  const Floats x{2};
  Lane lane;
  const Event before;
  const Event after;
  MUST(aclrtRecordEvent(before, lane));
  lane.fault(71);
  MUST(aclrtRecordEvent(after, lane));
  EXPECT_TRUE(lane.isDone());
  MUST(aclrtSynchronizeEvent(before));
  EXPECT_FAILS(aclrtSynchronizeEvent(after), kBadIndex, "71");
  lane.fault(72);
  EXPECT_FAILS(aclrtSynchronizeDevice(), kBadIndex, "72");
  lane.fault(73);
  float value = 0;
  EXPECT_FAILS(aclrtMemcpyAsync(&value, 4, x.data(), 4, ACL_MEMCPY_DEVICE_TO_HOST, lane), kBadIndex, "73");
  lane.synchronize();
}

TEST(Faults, StopModeIsForTheWholeContextAndForGood) {
  aclrtContext context = nullptr;
  MUST(aclrtCreateContext(&context, 0));
  {
    const Floats x{2};
    Lane lane;
    const Lane other;
    const Event never = Event::withFlag();
    EXPECT_FAILS(aclrtSetStreamFailureMode(lane, 2), ACL_ERROR_RT_PARAM_INVALID, "mode is 2");
    MUST(aclrtSetStreamFailureMode(other, ACL_CONTINUE_ON_FAILURE));
    MUST(aclrtSetStreamFailureMode(other, ACL_STOP_ON_FAILURE));
    EXPECT_FAILS(aclrtSetStreamFailureMode(other, ACL_CONTINUE_ON_FAILURE), ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "stop");
    MUST(aclrtSetStreamFailureMode(lane, ACL_CONTINUE_ON_FAILURE));
    MUST(aclrtStreamWaitEvent(other, never));
    other.mul(x, x, x);
    lane.fault(71);
    for (aclrtStream stream : {aclrtStream{lane}, aclrtStream{other}, aclrtStream{lane}, aclrtStream{}}) {
      aclrtStreamStatus status = ACL_STREAM_STATUS_RESERVED;
      EXPECT_FAILS(aclrtSynchronizeStream(stream), kBadIndex, "71");
      EXPECT_FAILS(aclrtStreamQuery(stream, &status), kBadIndex, "71");
      EXPECT_FAILS(aclrtRecordEvent(never, stream), kBadIndex, "71");
      EXPECT_FAILS(lane.tryMul(x, x, x, stream), ACLNN_ERR_RUNTIME_ERROR, "71");
    }
    EXPECT_EQ(x.read(), Values{2});
  }
  MUST(aclrtDestroyContext(context));
  openDevice();
  MUST(aclrtSynchronizeDevice());
}

}  // namespace
}  // namespace foothill::test
