#include "tests/support/streams.h"

namespace foothill::test {
namespace {

TEST(RuntimeArguments, ANullIsRefusedByName) {
  const Event event;
  aclrtPtrAttributes attributes;
  aclrtDrvMemHandle handle = nullptr;
  size_t size = 0;
  int32_t number = 0;
#define EXPECT_NULL(call, name) EXPECT_FAILS(call, ACL_ERROR_INVALID_PARAM, name " is null")
  EXPECT_NULL(aclrtGetVersion(&number, nullptr, &number), "minorVersion");
  EXPECT_NULL(aclrtGetRunMode(nullptr), "runMode");
  EXPECT_NULL(aclrtGetSysParamOpt(ACL_OPT_DETERMINISTIC, nullptr), "value");
  EXPECT_NULL(aclrtCtxGetSysParamOpt(ACL_OPT_DETERMINISTIC, nullptr), "value");
  EXPECT_NULL(aclrtGetDeviceCount(nullptr), "count");
  EXPECT_NULL(aclrtGetDevice(nullptr), "deviceId");
  EXPECT_NULL(aclrtDeviceCanAccessPeer(nullptr, 0, 1), "canAccessPeer");
  EXPECT_NULL(aclrtCreateContext(nullptr, 0), "context");
  EXPECT_NULL(aclrtDestroyContext(nullptr), "context");
  EXPECT_NULL(aclrtSetCurrentContext(nullptr), "context");
  EXPECT_NULL(aclrtGetCurrentContext(nullptr), "context");
  EXPECT_NULL(aclrtCtxGetCurrentDefaultStream(nullptr), "stream");
  EXPECT_NULL(aclrtCreateStream(nullptr), "stream");
  EXPECT_NULL(aclrtCreateStreamWithConfig(nullptr, 0, 0), "stream");
  EXPECT_NULL(aclrtDestroyStream(nullptr), "stream");
  EXPECT_NULL(aclrtDestroyStreamForce(nullptr), "stream");
  EXPECT_NULL(aclrtStreamQuery(nullptr, nullptr), "status");
  EXPECT_NULL(aclrtStreamGetId(nullptr, nullptr), "streamId");
  EXPECT_NULL(aclrtCreateEvent(nullptr), "event");
  EXPECT_NULL(aclrtCreateEventWithFlag(nullptr, ACL_EVENT_SYNC), "event");
  EXPECT_NULL(aclrtCreateEventExWithFlag(nullptr, ACL_EVENT_SYNC), "event");
  EXPECT_NULL(aclrtDestroyEvent(nullptr), "event");
  EXPECT_NULL(aclrtRecordEvent(nullptr, nullptr), "event");
  EXPECT_NULL(aclrtResetEvent(nullptr, nullptr), "event");
  EXPECT_NULL(aclrtStreamWaitEvent(nullptr, nullptr), "event");
  EXPECT_NULL(aclrtSynchronizeEvent(nullptr), "event");
  EXPECT_NULL(aclrtQueryEventStatus(event, nullptr), "status");
  EXPECT_NULL(aclrtQueryEvent(event, nullptr), "status");
  EXPECT_NULL(aclrtQueryEventWaitStatus(event, nullptr), "status");
  EXPECT_NULL(aclrtEventElapsedTime(nullptr, event, event), "ms");
  EXPECT_NULL(aclrtEventGetTimestamp(event, nullptr), "timestamp");
  EXPECT_NULL(aclrtMalloc(nullptr, 1, kAnyPages), "devPtr");
  EXPECT_NULL(aclrtFree(nullptr), "devPtr");
  EXPECT_NULL(aclrtMallocHost(nullptr, 1), "hostPtr");
  EXPECT_NULL(aclrtFreeHost(nullptr), "hostPtr");
  EXPECT_NULL(aclrtGetMemInfo(ACL_HBM_MEM, &size, nullptr), "total");
  EXPECT_NULL(aclrtPointerGetAttributes(nullptr, &attributes), "ptr");
  EXPECT_NULL(aclrtMemcpy(&size, 1, nullptr, 1, ACL_MEMCPY_DEFAULT), "src");
  EXPECT_NULL(aclrtMemcpy2d(nullptr, 1, &size, 1, 1, 1, ACL_MEMCPY_DEFAULT), "dst");
  EXPECT_NULL(aclrtMemset(nullptr, 1, 0, 1), "devPtr");
  EXPECT_NULL(aclrtMemGetAllocationGranularity(nullptr, ACL_RT_MEM_ALLOC_GRANULARITY_MINIMUM, &size), "prop");
  EXPECT_NULL(aclrtReserveMemAddress(nullptr, kGranule, 0, nullptr, 0), "virPtr");
  EXPECT_NULL(aclrtReleaseMemAddress(nullptr), "virPtr");
  EXPECT_NULL(aclrtMallocPhysical(&handle, kGranule, nullptr, 0), "prop");
  EXPECT_NULL(aclrtFreePhysical(nullptr), "handle");
  EXPECT_NULL(aclrtMapMem(&size, kGranule, 0, nullptr, 0), "handle");
  EXPECT_NULL(aclrtUnmapMem(nullptr), "virPtr");
  EXPECT_NULL(aclrtLaunchHostFunc(nullptr, nullptr, nullptr), "fn");
  EXPECT_NULL(aclrtLaunchCallback(nullptr, nullptr, ACL_CALLBACK_BLOCK, nullptr), "fn");
  EXPECT_NULL(aclmdlRICaptureEnd(testStream(), nullptr), "modelRI");
  EXPECT_NULL(aclmdlRICaptureGetInfo(testStream(), nullptr, nullptr), "status");
  EXPECT_NULL(aclmdlRIExecuteAsync(nullptr, nullptr), "modelRI");
  EXPECT_NULL(aclmdlRIDestroy(nullptr), "modelRI");
  EXPECT_NULL(aclDestroyDataBuffer(nullptr), "dataBuffer");
  EXPECT_NULL(aclrtCreateNotify(nullptr, 0), "notify");
  EXPECT_NULL(aclrtWaitAndResetNotify(nullptr, nullptr, 0), "notify");
  EXPECT_NULL(aclrtValueWrite(nullptr, 0, 0, nullptr), "devAddr");
  EXPECT_NULL(aclrtHostRegister(nullptr, 1, ACL_HOST_REGISTER_MAPPED, &handle), "ptr");
  EXPECT_NULL(aclrtMemcpyBatchV2(nullptr, nullptr, nullptr, nullptr, 1, nullptr, nullptr, 1), "sizes");
  EXPECT_NULL(aclmdlRICaptureThreadExchangeMode(nullptr), "mode");
  EXPECT_NULL(aclrtFreeWithDevSync(nullptr), "devPtr");
  EXPECT_FAILS(aclDumpOpTensors("Mul", "mul", nullptr, 0, 0, testStream()), ACLNN_ERR_PARAM_NULLPTR, "tensors");
#undef EXPECT_NULL
}

TEST(RuntimeArguments, StaleAndForeignHandlesAreToldApart) {
  aclrtStream stream = nullptr;
  aclrtEvent event = nullptr;
  MUST(aclrtCreateStream(&stream));
  MUST(aclrtCreateEvent(&event));
  MUST(aclrtDestroyStream(stream));
  MUST(aclrtDestroyEvent(event));
  // These take the places of the two.
  const Lane lane;
  const Event live;
  const Floats x{1};

  constexpr aclError kBadHandle = ACL_ERROR_RT_INVALID_HANDLE;
  EXPECT_FAILS(aclrtDestroyStream(stream), kBadHandle, "a stream that was destroyed");
  EXPECT_FAILS(aclrtRecordEvent(live, stream), kBadHandle, "a stream that was destroyed");
  EXPECT_FAILS(lane.tryMul(x, x, x, stream), ACLNN_ERR_RUNTIME_ERROR, "a stream that was destroyed");
  EXPECT_FAILS(aclrtDestroyEvent(event), kBadHandle, "an event that was destroyed");
  EXPECT_FAILS(aclrtSynchronizeEvent(event), kBadHandle, "an event that was destroyed");
  EXPECT_FAILS(aclrtStreamWaitEvent(live, lane), kBadHandle, "handle of an event");
  EXPECT_FAILS(aclrtSynchronizeStream(&stream), kBadHandle, "handle of a stream");
  EXPECT_FAILS(aclmdlRIDestroy(lane), kBadHandle, "handle of a model");
  EXPECT_FAILS(aclrtSetCurrentContext(lane), ACL_ERROR_RT_CONTEXT_NULL, "handle of a context");
}

}  // namespace
}  // namespace foothill::test
