#include <pthread.h>

#include <thread>

#include "tests/support/streams.h"

namespace foothill::test {
namespace {

void countCall(void* calls) { ++*static_cast<int*>(calls); }

uint64_t ownThreadId() { return static_cast<uint64_t>(pthread_self()); }

TEST(HostFunctions, RunInOrderOnAnotherThread) {
  struct Seen {
    std::shared_ptr<float> pinned = pinnedFloats(1);
    float value = 0;
    std::thread::id thread = std::this_thread::get_id();
  } seen;
  const auto look = [](void* argument) {
    auto& own = *static_cast<Seen*>(argument);
    own.value = std::exchange(*own.pinned, 5.0F);
    own.thread = std::this_thread::get_id();
  };
  const Floats x{3};
  const Lane lane;
  lane.mul(x, x, x);
  MUST(aclrtMemcpyAsync(seen.pinned.get(), 4, x.data(), 4, ACL_MEMCPY_DEVICE_TO_HOST, lane));
  MUST(aclrtLaunchHostFunc(lane, look, &seen));
  MUST(aclrtMemcpyAsync(x.data(), 4, seen.pinned.get(), 4, ACL_MEMCPY_HOST_TO_DEVICE, lane));
  lane.synchronize();
  EXPECT_EQ(seen.value, 9);
  EXPECT_NE(seen.thread, std::this_thread::get_id());
  EXPECT_EQ(x.read(), Values{5});
}

TEST(HostFunctions, OneThatWaitsForItsOwnStreamIsRefused) {
  const Lane lane;
  std::pair<aclrtStream, aclError> attempt{lane, 0};
  const auto waitForSelf = [](void* argument) {
    auto& own = *static_cast<decltype(attempt)*>(argument);
    aclrtSetDevice(0);
    own.second = aclrtSynchronizeStream(own.first);
    aclrtResetDevice(0);
  };
  MUST(aclrtLaunchHostFunc(lane, waitForSelf, &attempt));
  lane.synchronize();
  EXPECT_EQ(attempt.second, ACL_ERROR_RT_FEATURE_NOT_SUPPORT);
}

TEST(HostFunctions, AnExceptionBecomesAFault) {
  const Lane lane;
  MUST(aclrtLaunchHostFunc(
      lane, [](void*) { throw std::runtime_error("out of tea"); }, nullptr));
  EXPECT_FAILS(aclrtSynchronizeStream(lane), ACL_ERROR_RT_INTERNAL_ERROR, "aclrtLaunchHostFunc", "out of tea");
}

TEST(Callbacks, OnlyABlockingOneHoldsUpItsStream) {
  const Lane first;
  const Lane second;
  int calls = 0;
  MUST(aclrtSubscribeReport(ownThreadId(), first));
  MUST(aclrtSubscribeReport(ownThreadId(), second));
  MUST(aclrtLaunchCallback(countCall, &calls, ACL_CALLBACK_NO_BLOCK, first));
  first.synchronize();
  MUST(aclrtLaunchCallback(countCall, &calls, ACL_CALLBACK_BLOCK, second));
  EXPECT_FAILS(aclrtSynchronizeStreamWithTimeout(second, 2), ACL_ERROR_RT_STREAM_SYNC_TIMEOUT, "timeout");
  EXPECT_EQ(calls, 0);
  MUST(aclrtProcessReport(-1));
  MUST(aclrtProcessReport(-1));
  second.synchronize();
  EXPECT_EQ(calls, 2);
  EXPECT_FAILS(aclrtProcessReport(1), ACL_ERROR_RT_REPORT_TIMEOUT, "1 ms");
}

TEST(Callbacks, UnsubscribingEndsTheThreadsLoop) {
  const Lane lane;
  int calls = 0;
  std::promise<void> subscribed;
  std::thread loop([&] {
    subscribed.get_future().wait();
    aclError status = 0;
    while (status == 0) status = aclrtProcessReport(-1);
    EXPECT_FAILS(status, ACL_ERROR_RT_THREAD_SUBSCRIBE, "aclrtSubscribeReport");
  });
  const auto id = static_cast<uint64_t>(loop.native_handle());
  EXPECT_EQ(aclrtSubscribeReport(id, lane), 0);
  subscribed.set_value();
  for (int i = 0; i < 20; ++i) EXPECT_EQ(aclrtLaunchCallback(countCall, &calls, ACL_CALLBACK_BLOCK, lane), 0);
  EXPECT_EQ(aclrtSynchronizeStream(lane), 0);
  EXPECT_EQ(calls, 20);
  EXPECT_EQ(aclrtUnSubscribeReport(id, lane), 0);
  loop.join();
}

TEST(Callbacks, Refusals) {
  const Lane lane;
  int calls = 0;
  EXPECT_FAILS(aclrtLaunchCallback(countCall, &calls, ACL_CALLBACK_BLOCK, lane), ACL_ERROR_RT_STREAM_NO_CB_REG,
               "aclrtSubscribeReport");
  EXPECT_FAILS(aclrtLaunchCallback(countCall, &calls, aclrtCallbackBlockType{2}, lane), ACL_ERROR_INVALID_PARAM,
               "blockType is 2");
  EXPECT_FAILS(aclrtProcessReport(0), ACL_ERROR_INVALID_PARAM, "timeout is 0");
  EXPECT_FAILS(aclrtProcessReport(1), ACL_ERROR_RT_THREAD_SUBSCRIBE, "no stream");
  MUST(aclrtSubscribeReport(ownThreadId(), lane));
  EXPECT_FAILS(aclrtSubscribeReport(1, lane), ACL_ERROR_RT_THREAD_SUBSCRIBE, "has a subscribed thread");
  EXPECT_FAILS(aclrtUnSubscribeReport(1, lane), ACL_ERROR_RT_THREAD_SUBSCRIBE, "threadId is 1");
  EXPECT_FAILS(aclrtLaunchHostFunc(lane, countCall, &calls), ACL_ERROR_RT_THREAD_SUBSCRIBE, "subscribed");
  MUST(aclrtUnSubscribeReport(ownThreadId(), lane));
  MUST(aclrtLaunchHostFunc(lane, countCall, &calls));
  EXPECT_FAILS(aclrtSubscribeReport(ownThreadId(), lane), ACL_ERROR_RT_THREAD_SUBSCRIBE, "host function");
  lane.synchronize();
}

}  // namespace
}  // namespace foothill::test
