#include <unistd.h>

#include "tests/support/streams.h"

namespace foothill::test {
namespace {

// A plug-in may have a single device.
void withDevices(Settings settings, const std::function<void()>& body) {
  settings.insert(settings.begin(), {"FOOTHILL_BACKEND", "FOOTHILL_DEVICE_COUNT=4", "ASCEND_RT_VISIBLE_DEVICES"});
  inChild(settings, body);
}

int32_t currentDevice() {
  int32_t device = -1;
  MUST(aclrtGetDevice(&device));
  return device;
}

aclrtContext currentContext() {
  aclrtContext context = nullptr;
  MUST(aclrtGetCurrentContext(&context));
  return context;
}

TEST(Devices, TheVisibleListIsReadUpToItsFirstBadToken) {
  const std::pair<std::string, uint32_t> rows[] = {{"", 4},       {"1,3", 2},  {"0,1, 2", 3}, {"0,1 ", 2},
                                                   {" 0,1\r", 2}, {"0,1,", 2}, {" ", 4},      {"2,9,3", 1},
                                                   {"1,1", 0},    {"3,1", 0},  {"x", 0}};
  for (const auto& row : rows) {
    withDevices({"ASCEND_RT_VISIBLE_DEVICES=" + row.first}, [&] {
      uint32_t count = 0;
      if (row.second == 0) {
        EXPECT_FAILS(aclrtGetDeviceCount(&count), ACL_ERROR_RT_NO_DEVICE, "ASCEND_RT_VISIBLE_DEVICES", row.first);
        return;
      }
      MUST(aclrtGetDeviceCount(&count));
      EXPECT_EQ(count, row.second);
      MUST(aclrtSetDevice(static_cast<int32_t>(count) - 1));
      EXPECT_FAILS(aclrtSetDevice(static_cast<int32_t>(count)), ACL_ERROR_RT_INVALID_DEVICEID, "deviceId");
    });
  }
}

TEST(Devices, SetsAndResetsAreCounted) {
  withDevices({}, [] {
    EXPECT_FAILS(aclrtResetDevice(2), ACL_ERROR_RT_CONTEXT_RELEASE_ERROR, "not set");
    MUST(aclrtSetDevice(2));
    MUST(aclrtSetDevice(2));
    aclrtStream stream = nullptr;
    MUST(aclrtCreateStream(&stream));
    MUST(aclrtResetDevice(2));
    MUST(aclrtSynchronizeStream(stream));
    MUST(aclrtResetDevice(2));
    EXPECT_FAILS(aclrtSynchronizeStream(stream), ACL_ERROR_RT_CONTEXT_NULL, "reset");

    MUST(aclrtSetDevice(2));
    MUST(aclrtSetDevice(2));
    EXPECT_FAILS(aclrtSynchronizeStream(stream), ACL_ERROR_RT_INVALID_HANDLE, "destroyed");
    MUST(aclrtResetDeviceForce(2));
    EXPECT_FAILS(aclrtResetDeviceForce(2), ACL_ERROR_RT_CONTEXT_RELEASE_ERROR, "not set");
    EXPECT_FAILS(aclrtResetDevice(4), ACL_ERROR_RT_INVALID_DEVICEID, "from 0 to 3");
  });
}

TEST(Devices, TheLastResetWaitsForQueuedWork) {
  inChild({}, [] {
    MUST(aclrtSetDevice(0));
    bool ran = false;
    MUST(aclrtLaunchHostFunc(
        nullptr, [](void*) { usleep(20000); }, nullptr));
    MUST(aclrtLaunchHostFunc(
        nullptr, [](void* flag) { *static_cast<bool*>(flag) = true; }, &ran));
    MUST(aclrtResetDevice(0));
    EXPECT_TRUE(ran);
  });
}

TEST(Devices, CopiesBetweenThemNeedPeerAccess) {
  withDevices({}, [] {
    MUST(aclrtSetDevice(0));
    const Floats source{1, 2};
    MUST(aclrtSetDevice(1));
    const Floats target{0, 0};
    aclrtPtrAttributes attributes;
    MUST(aclrtPointerGetAttributes(target.data(), &attributes));
    EXPECT_EQ(attributes.location.id, 1U);

    const auto copy = [&] { return aclrtMemcpy(target.data(), 8, source.data(), 8, ACL_MEMCPY_DEVICE_TO_DEVICE); };
    EXPECT_FAILS(copy(), ACL_ERROR_RT_PARAM_INVALID, "aclrtDeviceEnablePeerAccess");
    int32_t can = 0;
    MUST(aclrtDeviceCanAccessPeer(&can, 1, 0));
    EXPECT_EQ(can, 1);
    MUST(aclrtDeviceEnablePeerAccess(0, 0));
    MUST(copy());
    EXPECT_EQ(target.read(), (Values{1, 2}));
    MUST(aclrtDeviceDisablePeerAccess(0));
    EXPECT_FAILS(copy(), ACL_ERROR_RT_PARAM_INVALID, "device 1", "device 0");

    EXPECT_FAILS(aclrtDeviceCanAccessPeer(&can, 1, 1), ACL_ERROR_INVALID_PARAM, "another device");
    EXPECT_FAILS(aclrtDeviceEnablePeerAccess(1, 0), ACL_ERROR_INVALID_PARAM, "another device");
    EXPECT_FAILS(aclrtDeviceEnablePeerAccess(7, 0), ACL_ERROR_RT_INVALID_DEVICEID, "peerDeviceId is 7");
    EXPECT_FAILS(aclrtDeviceEnablePeerAccess(0, 1), ACL_ERROR_FEATURE_UNSUPPORTED, "flags is 1");
  });
}

TEST(Contexts, SwitchingOneSwitchesTheDevice) {
  withDevices({}, [] {
    aclrtContext context = nullptr;
    MUST(aclrtCreateContext(&context, 3));
    EXPECT_EQ(currentContext(), context);
    MUST(aclrtSetDevice(1));
    EXPECT_EQ(currentDevice(), 1);
    MUST(aclrtSetCurrentContext(context));
    EXPECT_EQ(currentDevice(), 3);
    MUST(aclrtDestroyContext(context));
    EXPECT_FAILS(aclrtGetCurrentContext(&context), ACL_ERROR_RT_CONTEXT_NULL, "destroyed");
    EXPECT_FAILS(aclrtSetCurrentContext(context), ACL_ERROR_RT_CONTEXT_NULL, "destroyed");
    EXPECT_FAILS(aclrtCreateContext(&context, 4), ACL_ERROR_RT_INVALID_DEVICEID, "deviceId is 4");
  });
}

TEST(Contexts, ThreadsStartWithoutOneAndShareTheDefault) {
  aclrtContext own = currentContext();
  EXPECT_FAILS(aclrtDestroyContext(own), ACL_ERROR_RT_CONTEXT_NULL, "default context");
  onNewThread([&] {
    int32_t device = -1;
    EXPECT_FAILS(aclrtGetDevice(&device), ACL_ERROR_RT_CONTEXT_NULL, "no current context", "aclrtSetDevice");
    MUST(aclrtSetDevice(0));
    EXPECT_EQ(currentContext(), own);
    MUST(aclrtResetDevice(0));
  });
  onNewThread([&] {
    MUST(aclrtSetCurrentContext(own));
    MUST(aclrtSynchronizeStream(testStream()));
  });
}

TEST(Contexts, WorkNeedsOne) {
  makesAMistake();
  const Floats x{1};
  const Lane lane;
  const Event event;
  onNewThread([&] {
    void* result = nullptr;
    size_t bytes = 0;
    for (const aclError status :
         {aclrtMalloc(&result, 8, kAnyPages), aclrtMallocHost(&result, 8), aclrtCreateStream(&result),
          aclrtCreateEvent(&result), aclrtRecordEvent(event, lane), aclrtSynchronizeStream(lane),
          aclrtSynchronizeStream(nullptr), aclrtSynchronizeDevice(), aclrtMemset(x.data(), 4, 0, 4),
          aclrtMemcpy(&bytes, 4, x.data(), 4, ACL_MEMCPY_DEVICE_TO_HOST), aclrtGetMemInfo(ACL_HBM_MEM, &bytes, &bytes),
          aclrtCtxGetCurrentDefaultStream(&result)}) {
      EXPECT_EQ(status, ACL_ERROR_RT_CONTEXT_NULL);
    }
    recentError();
    EXPECT_FAILS(lane.tryMul(x, x, x, lane), ACLNN_ERR_RUNTIME_ERROR, "aclnnMul", "no current context");
  });
}

TEST(Contexts, AnotherOnesStreamCanOnlyBeWatched) {
  const Floats x{1};
  const Lane lane;
  const Event event;
  aclrtContext own = currentContext();
  aclrtContext other = nullptr;
  Gate gate(lane);
  MUST(aclrtCreateContext(&other, 0));
  EXPECT_FAILS(lane.tryMul(x, x, x, lane), ACLNN_ERR_RUNTIME_ERROR, "context");
  EXPECT_FAILS(aclrtRecordEvent(event, lane), ACL_ERROR_RT_STREAM_CONTEXT, "context");
  EXPECT_FAILS(aclrtDestroyStream(lane), ACL_ERROR_RT_STREAM_CONTEXT, "context");
  MUST(aclrtSynchronizeDevice());
  EXPECT_FALSE(lane.isDone());
  gate.open();
  lane.synchronize();
  MUST(aclrtDestroyContext(other));
  MUST(aclrtSetCurrentContext(own));
}

TEST(Contexts, LookingAndReservingNeedNone) {
  const Lane lane;
  const Event event;
  MUST(aclrtRecordEvent(event, lane));
  onNewThread([&] {
    float ms = -1;
    uint64_t stamp = 0;
    int32_t id = -1;
    MUST(aclrtSynchronizeEvent(event));
    EXPECT_TRUE(event.isComplete());
    MUST(aclrtEventElapsedTime(&ms, event, event));
    MUST(aclrtEventGetTimestamp(event, &stamp));
    MUST(aclrtStreamGetId(lane, &id));
    if (!isPlugInBackend()) Reservation(1).map(0);
  });
}

TEST(Devices, ACaptureConcernsOnlyItsOwnContext) {
  withDevices({}, [] {
    int32_t active = -1;
    MUST(aclrtSetDevice(0));
    MUST(aclrtGetPrimaryCtxState(1, nullptr, &active));
    EXPECT_EQ(active, 0);
    const Lane lane;
    aclmdlRI model = nullptr;
    MUST(aclmdlRICaptureBegin(lane, ACL_MODEL_RI_CAPTURE_MODE_GLOBAL));
    MUST(aclrtSetDevice(1));
    MUST(aclrtGetPrimaryCtxState(1, nullptr, &active));
    EXPECT_EQ(active, 1);
    EXPECT_EQ(Floats{3}.read(), Values{3});
    MUST(aclrtSetDevice(0));
    MUST(aclmdlRICaptureEnd(lane, &model));
    MUST(aclrtSetDevice(1));
    EXPECT_FAILS(aclmdlRIExecuteAsync(model, nullptr), ACL_ERROR_RT_MODEL_CONTEXT, "context");
    MUST(aclrtSetDevice(0));
  });
}

TEST(Devices, TheirNumberFollowsTorchrunUnlessItIsSet) {
  for (const auto& row : {std::pair("LOCAL_WORLD_SIZE=3", 3U), std::pair("LOCAL_WORLD_SIZE=65", 1U),
                          std::pair("FOOTHILL_DEVICE_COUNT=2", 2U)}) {
    withDevices({"FOOTHILL_DEVICE_COUNT", "LOCAL_WORLD_SIZE=5", row.first}, [&] {
      uint32_t count = 0;
      MUST(aclrtGetDeviceCount(&count));
      EXPECT_EQ(count, row.second);
    });
  }
}

}  // namespace
}  // namespace foothill::test
