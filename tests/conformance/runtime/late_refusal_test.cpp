// Refusals on a thread that plays torch_npu's queue, which drops all later work once a call of its fails.
#include "tests/support/streams.h"

namespace foothill::test {
namespace {

constexpr int kInvalid = 161002;

// Both phases, with shapes that do not broadcast.
void refuseOnQueue(const Lane& lane) {
  onThreadNamed("acl_thread", [&] { lane.mul(Floats{1, 2}, Floats{1, 2, 3}, Floats{0, 0}); });
}

void inUncheckedChild(const std::function<void()>& body) {
  inChild({"FOOTHILL_CHECK"}, [&] {
    openDevice();
    body();
  });
}

TEST(LateRefusals, AnyWaitOrQueryReportsOneOnceAndLaterWorkRuns) {
  inUncheckedChild([] {
    const Floats x{2};
    const Lane lane;
    const Event event;
    MUST(aclrtRecordEvent(event, lane));
    aclrtEventRecordedStatus recorded{};
    aclrtStreamStatus done{};
    const std::function<aclError()> waits[] = {[&] { return aclrtSynchronizeStream(lane); },
                                               [] { return aclrtSynchronizeStreamWithTimeout(nullptr, -1); },
                                               aclrtSynchronizeDevice,
                                               [&] { return aclrtSynchronizeEvent(event); },
                                               [&] { return aclrtQueryEventStatus(event, &recorded); },
                                               [&] { return aclrtStreamQuery(lane, &done); }};
    for (const auto& wait : waits) {
      refuseOnQueue(lane);
      EXPECT_FAILS(wait(), kInvalid, "earlier call", "aclnnMul", "[3]");
      MUST(wait());
    }
    onThreadNamed("acl_thread", [&] { lane.mul(x, x, x); });
    lane.synchronize();
    EXPECT_EQ(x.read(), Values{4});
  });
}

TEST(LateRefusals, CopiesEventsAndSecondPhasesAreKeptToo) {
  inUncheckedChild([] {
    const Floats x{2};
    const Lane lane;
    float host[2] = {};
    const struct {
      const char* call;
      std::function<aclError()> make;
      aclError status;
    } cases[] = {{"aclrtMemcpyAsync", [&] { return aclrtMemcpyAsync(x.data(), 4, host, 8, kToDevice, lane); }, 107000},
                 // The wheel would only warn of this one's own status, 207000.
                 {"aclrtMemcpyAsync", [&] { return aclrtMemcpyAsync(host, 4, host + 1, 4, kToHost, lane); }, 200001},
                 {"aclrtMemsetAsync", [&] { return aclrtMemsetAsync(x.data(), 4, 0, 8, lane); }, 107000},
                 {"aclrtRecordEvent", [&] { return aclrtRecordEvent(host, lane); }, 107017},
                 {"aclrtStreamWaitEvent", [&] { return aclrtStreamWaitEvent(lane, host); }, 107017},
                 {"aclnnMul", [&] { return lane.tryMul(x, x, x, host); }, 361001}};
    for (const auto& c : cases) {
      EXPECT_NE(c.make(), ACL_SUCCESS) << "on other threads " << c.call << " fails at once";
      onThreadNamed("acl_thread", [&] { MUST(c.make()); });
      EXPECT_FAILS(aclrtSynchronizeStream(lane), c.status, "earlier call", c.call);
    }
  });
}

TEST(LateRefusals, NoOtherThreadTakesOneFromTheThreadThatNeedsIt) {
  inUncheckedChild([] {
    const Lane lane;
    refuseOnQueue(lane);
    onThreadNamed("hccl_watchdog_t", [&] { lane.synchronize(); });
    onThreadNamed("python", [&] { EXPECT_EQ(aclrtSynchronizeStream(lane), kInvalid); });
    onThreadNamed("started later", [&] { lane.synchronize(); });
    EXPECT_EQ(aclrtSynchronizeStream(lane), kInvalid);

    refuseOnQueue(lane);
    onThreadNamed("pt_autograd_0", [&] { EXPECT_EQ(aclrtSynchronizeStream(lane), kInvalid); });
    lane.synchronize();
  });
}

TEST(LateRefusals, OneSpoilsTheCaptureThatItIsMissingFrom) {
  inUncheckedChild([] {
    const Lane lane;
    MUST(aclmdlRICaptureBegin(lane, ACL_MODEL_RI_CAPTURE_MODE_RELAXED));
    refuseOnQueue(lane);
    aclmdlRI model = nullptr;
    EXPECT_FAILS(aclmdlRICaptureEnd(lane, &model), kInvalid, "aclnnMul");
    EXPECT_EQ(model, nullptr);
    lane.synchronize();
  });
}

TEST(LateRefusals, EveryWaitFailsOnceTheQueueHasGivenUp) {
  inUncheckedChild([] {
    const Floats x{2};
    const Lane lane;
    const auto runOutOfMemory = [] {
      void* memory = nullptr;
      EXPECT_FAILS(aclrtMalloc(&memory, SIZE_MAX / 4, kAnyPages), ACL_ERROR_RT_MEMORY_ALLOCATION, "aclrtMalloc");
    };
    onThreadNamed("acl_thread", [&] {
      runOutOfMemory();
      lane.mul(x, x, x);
    });
    lane.synchronize();
    onThreadNamed("acl_thread", runOutOfMemory);
    for (int wait = 0; wait < 2; ++wait) EXPECT_FAILS(aclrtSynchronizeDevice(), 507000, "drops all work");
  });
}

TEST(LateRefusals, AStatusThatTheWheelOnlyWarnsOfHidesNoLaterFailure) {
  openDevice();
  EXPECT_EQ(aclmdlInitDump(), ACL_ERROR_RT_FEATURE_NOT_SUPPORT);
  EXPECT_EQ(aclrtFree(nullptr), ACL_ERROR_INVALID_PARAM);
  EXPECT_EQ(aclrtPeekAtLastError(ACL_RT_THREAD_LEVEL), 0);
}

}  // namespace
}  // namespace foothill::test
