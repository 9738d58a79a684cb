#include "tests/support/streams.h"

namespace foothill::test {
namespace {

constexpr aclmdlRICaptureMode kGlobal = ACL_MODEL_RI_CAPTURE_MODE_GLOBAL;
constexpr aclmdlRICaptureMode kThreadLocal = ACL_MODEL_RI_CAPTURE_MODE_THREAD_LOCAL;
constexpr aclmdlRICaptureMode kRelaxed = ACL_MODEL_RI_CAPTURE_MODE_RELAXED;

std::shared_ptr<void> endCapture(aclrtStream stream) {
  aclmdlRI model = nullptr;
  MUST(aclmdlRICaptureEnd(stream, &model));
  return {model, [](aclmdlRI own) { EXPECT_EQ(aclmdlRIDestroy(own), 0) << recentError(); }};
}

aclmdlRICaptureStatus captureStatusOf(aclrtStream stream) {
  aclmdlRICaptureStatus status = ACL_MODEL_RI_CAPTURE_STATUS_NONE;
  aclmdlRI model = nullptr;
  MUST(aclmdlRICaptureGetInfo(stream, &status, &model));
  EXPECT_EQ(model != nullptr, status != ACL_MODEL_RI_CAPTURE_STATUS_NONE);
  return status;
}

void orderAfter(aclrtStream waiter, aclrtStream recorder) {
  const Event event = Event::ex();
  MUST(aclrtRecordEvent(event, recorder));
  MUST(aclrtStreamWaitEvent(waiter, event));
}

TEST(Capture, StoresWorkAndEachReplayReadsMemoryAfresh) {
  const Floats factor{0};
  const Floats product{1};
  const auto pinned = pinnedFloats(1);
  int calls = 0;
  const Lane lane;
  const Lane other;
  MUST(aclmdlRICaptureBegin(lane, kGlobal));
  EXPECT_EQ(captureStatusOf(lane), ACL_MODEL_RI_CAPTURE_STATUS_ACTIVE);
  MUST(aclrtMemcpyAsync(factor.data(), 4, pinned.get(), 4, ACL_MEMCPY_HOST_TO_DEVICE, lane));
  lane.mul(product, floatsAt(factor.data(), 1).get(), product);
  MUST(aclrtLaunchHostFunc(
      lane, [](void* count) { ++*static_cast<int*>(count); }, &calls));
  const auto model = endCapture(lane);
  EXPECT_EQ(captureStatusOf(lane), ACL_MODEL_RI_CAPTURE_STATUS_NONE);
  lane.synchronize();
  EXPECT_EQ(product.read(), Values{1});

  for (const int value : {2, 3, 7}) {
    *pinned = static_cast<float>(value);
    const Lane& target = value == 3 ? other : lane;
    MUST(aclmdlRIExecuteAsync(model.get(), target));
    target.synchronize();
  }
  EXPECT_EQ(product.read(), Values{42});
  EXPECT_EQ(calls, 3);
}

TEST(Capture, AQueuedReplayOutlivesItsModel) {
  const Floats x{2};
  const Lane lane;
  Gate gate(lane);
  MUST(aclmdlRICaptureBegin(lane, kGlobal));
  lane.mul(x, x, x);
  {
    const auto model = endCapture(lane);
    for (int replay = 0; replay < 2; ++replay) MUST(aclmdlRIExecuteAsync(model.get(), lane));
  }
  gate.open();
  lane.synchronize();
  EXPECT_EQ(x.read(), Values{16});
}

TEST(Capture, EventsDrawStreamsInWhichMustBeJoinedBack) {
  const Floats x{2};
  const Lane origin;
  const Lane side;
  const Lane third;
  aclmdlRI refused = nullptr;
  MUST(aclmdlRICaptureBegin(origin, kGlobal));
  origin.mul(x, x, x);
  orderAfter(side, origin);
  EXPECT_EQ(captureStatusOf(side), ACL_MODEL_RI_CAPTURE_STATUS_ACTIVE);
  side.mul(x, x, x);
  orderAfter(third, side);
  orderAfter(origin, third);
  origin.mul(x, x, x);
  EXPECT_FAILS(aclmdlRICaptureEnd(side, &refused), ACL_ERROR_RT_STREAM_CAPTURE_UNMATCHED, "began");
  const auto model = endCapture(origin);
  MUST(aclmdlRIExecuteAsync(model.get(), origin));
  origin.synchronize();
  EXPECT_EQ(x.read(), Values{256});

  MUST(aclmdlRICaptureBegin(origin, kGlobal));
  orderAfter(side, origin);
  orderAfter(origin, side);
  side.mul(x, x, x);
  EXPECT_FAILS(aclmdlRICaptureEnd(origin, &refused), ACL_ERROR_RT_STREAM_UNJOINED, "last task");
  EXPECT_EQ(captureStatusOf(side), ACL_MODEL_RI_CAPTURE_STATUS_NONE);
}

TEST(Capture, WhatCannotBeStoredIsRefused) {
  const Floats x{2};
  const Lane lane;
  const Event outside = Event::ex();
  const Event inside = Event::ex();
  aclmdlRI model = nullptr;
  MUST(aclrtRecordEvent(outside, lane));
  EXPECT_FAILS(aclmdlRICaptureBegin(nullptr, kGlobal), ACL_ERROR_RT_PARAM_INVALID, "default stream");
  EXPECT_FAILS(aclmdlRICaptureBegin(lane, aclmdlRICaptureMode{3}), ACL_ERROR_RT_PARAM_INVALID, "mode is 3");
  EXPECT_FAILS(aclmdlRICaptureEnd(lane, &model), ACL_ERROR_RT_STREAM_NOT_CAPTURED, "aclmdlRICaptureBegin");

  MUST(aclmdlRICaptureBegin(lane, kRelaxed));
  aclrtStreamStatus status = ACL_STREAM_STATUS_RESERVED;
  MUST(aclmdlRICaptureGetInfo(lane, nullptr, &model));
  for (const aclError refusal : {aclmdlRICaptureBegin(lane, kGlobal), aclrtSynchronizeStream(lane),
                                 aclrtStreamQuery(lane, &status), aclrtSynchronizeDevice(), aclrtDestroyStream(lane),
                                 aclmdlRIExecuteAsync(model, nullptr), aclmdlRIDestroy(model)}) {
    EXPECT_EQ(refusal, ACL_ERROR_RT_STREAM_CAPTURED);
  }
  MUST(aclrtRecordEvent(inside, lane));
  aclrtEventRecordedStatus recorded = ACL_EVENT_RECORDED_STATUS_NOT_READY;
  EXPECT_FAILS(aclrtSynchronizeEvent(inside), ACL_ERROR_RT_EVENT_CAPTURED, "capture");
  EXPECT_FAILS(aclrtQueryEventStatus(inside, &recorded), ACL_ERROR_RT_EVENT_CAPTURED, "capture");
  EXPECT_FAILS(aclrtRecordEvent(Event(), lane), ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "aclrtCreateEventExWithFlag");
  EXPECT_FAILS(aclrtStreamWaitEvent(lane, outside), ACL_ERROR_RT_CAPTURE_DEPENDENCY, "in that capture");
  EXPECT_FAILS(aclrtStreamWaitEvent(nullptr, inside), ACL_ERROR_RT_STREAM_CAPTURE_IMPLICIT, "default stream");
  const float value = 1;
  EXPECT_FAILS(aclrtMemcpyAsync(x.data(), 4, &value, 4, ACL_MEMCPY_HOST_TO_DEVICE, lane), ACL_ERROR_RT_PARAM_INVALID,
               "src", "aclrtMallocHost");
  EXPECT_EQ(endCapture(lane).get(), model);
  EXPECT_FAILS(aclmdlRIExecuteAsync(model, lane), ACL_ERROR_RT_INVALID_HANDLE, "destroyed");
  MUST(aclrtSynchronizeEvent(inside));
}

TEST(Capture, TheModeSaysWhoMayBlockAndWhoMayEndIt) {
  const Floats x{2};
  const Lane lane;
  aclrtContext context = nullptr;
  MUST(aclrtGetCurrentContext(&context));
  for (const aclmdlRICaptureMode mode : {kGlobal, kThreadLocal, kRelaxed}) {
    const auto expectBlocking = [&](bool allowed) {
      float value = 0;
      const aclError expected = allowed ? 0 : ACL_ERROR_RT_CAPTURE_MODE_NOT_SUPPORT;
      EXPECT_EQ(aclrtMemcpy(&value, 4, x.data(), 4, ACL_MEMCPY_DEVICE_TO_HOST), expected) << mode;
      EXPECT_EQ(aclrtMemset(x.data(), 4, 0, 4), expected) << mode;
    };
    MUST(aclmdlRICaptureBegin(lane, mode));
    expectBlocking(mode == kRelaxed);
    onNewThread([&] {
      MUST(aclrtSetCurrentContext(context));
      expectBlocking(mode != kGlobal);
      aclmdlRI model = nullptr;
      if (mode == kRelaxed) {
        endCapture(lane);
      } else {
        EXPECT_FAILS(aclmdlRICaptureEnd(lane, &model), ACL_ERROR_RT_STREAM_CAPTURE_WRONG_THREAD, "another thread");
      }
    });
    if (mode != kRelaxed) endCapture(lane);
    expectBlocking(true);
  }
}

TEST(Capture, AThreadsOwnModeCanLetItBlock) {
  const Floats x{2};
  const Lane lane;
  const auto mayBlockIn = [&](aclmdlRICaptureMode mode) {
    MUST(aclmdlRICaptureThreadExchangeMode(&mode));
    EXPECT_EQ(mode, kGlobal);
    const aclError status = aclrtMemset(x.data(), 4, 0, 4);
    MUST(aclmdlRICaptureThreadExchangeMode(&mode));
    return status == 0;
  };
  MUST(aclmdlRICaptureBegin(lane, kGlobal));
  EXPECT_TRUE(mayBlockIn(kRelaxed));
  EXPECT_FALSE(mayBlockIn(kThreadLocal));
  onNewThread([&] {
    openDevice();
    EXPECT_TRUE(mayBlockIn(kThreadLocal));
    EXPECT_FALSE(mayBlockIn(kGlobal));
  });
  endCapture(lane);
}

TEST(Capture, MixingTwoSpoilsOne) {
  const Floats x{2};
  const Lane first;
  const Lane second;
  const Event event = Event::ex();
  MUST(aclmdlRICaptureBegin(first, kGlobal));
  MUST(aclmdlRICaptureBegin(second, kGlobal));
  MUST(aclrtRecordEvent(event, first));
  EXPECT_FAILS(aclrtStreamWaitEvent(second, event), ACL_ERROR_RT_EVENT_CAPTURED, "another capture");
  EXPECT_EQ(captureStatusOf(first), ACL_MODEL_RI_CAPTURE_STATUS_INVALIDATED);
  EXPECT_FAILS(first.tryMul(x, x, x, first), ACLNN_ERR_RUNTIME_ERROR, "spoiled");
  aclmdlRI model = nullptr;
  EXPECT_FAILS(aclmdlRICaptureEnd(first, &model), ACL_ERROR_RT_STREAM_CAPTURE_INVALIDATED, "spoiled");
  endCapture(second);
}

}  // namespace
}  // namespace foothill::test
