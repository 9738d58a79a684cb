// Hints and limits for streams and devices, and how busy a device is.
#include <acl/acl_rt_extras.h>
#include <unistd.h>

#include <algorithm>

#include "abi/ascendcl/entry.h"
#include "base/settings.h"
#include "runtime/device/device.h"
#include "runtime/device/hardware.h"
#include "runtime/memory/virtual_memory.h"
#include "runtime/streams/errands.h"
#include "runtime/streams/event.h"
#include "runtime/streams/stream_calls.h"

using namespace foothill;
using abi::runtimeCall;
using abi::runtimeQuery;

namespace {

// By device and aclrtDevResLimitType; 0 where none was set.
std::atomic<uint32_t> coreLimits[kMaxDevices][2];

uint32_t coresOf(int32_t device, aclrtDevResLimitType type) {
  runtime::requireDevice("deviceId", device);
  if (type != ACL_RT_DEV_RES_CUBE_CORE && type != ACL_RT_DEV_RES_VECTOR_CORE) {
    fail(ACL_ERROR_INVALID_PARAM, "type is {}, but must be ACL_RT_DEV_RES_CUBE_CORE or ACL_RT_DEV_RES_VECTOR_CORE",
         static_cast<int>(type));
  }
  return type == ACL_RT_DEV_RES_CUBE_CORE ? runtime::hardware().cubeCores : runtime::hardware().vectorCores;
}

uint32_t deviceCoreLimit(int32_t device, aclrtDevResLimitType type) {
  const uint32_t cores = coresOf(device, type);
  const uint32_t limit = coreLimits[device][type];
  return limit != 0 ? limit : cores;
}

uint32_t streamCoreLimit(const runtime::Stream& stream, aclrtDevResLimitType type) {
  const uint32_t ofDevice = deviceCoreLimit(stream.context->device, type);
  return stream.traits.coreLimits[type] != 0 ? stream.traits.coreLimits[type] : ofDevice;
}

void requireCores(int32_t device, aclrtDevResLimitType type, uint32_t value) {
  const uint32_t cores = coresOf(device, type);
  if (value > cores) fail(ACL_ERROR_RT_PARAM_INVALID, "value is {}, but the device has {} such cores", value, cores);
}

template <class Use>
aclError withStream(const char* call, aclrtStream stream, Use use) {
  return runtimeCall(call, [&] {
    runtime::Lock lock;
    use(*runtime::anyStream(lock, stream));
  });
}

void setPriority(aclrtStream stream, uint32_t priority) {
  runtime::Lock lock;
  runtime::anyStream(lock, stream)->traits.priority = runtime::Stream::Traits::clamped(priority);
}

void requireLiveStream(aclrtStream stream) {
  runtime::Lock lock;
  runtime::anyStream(lock, stream);
}

void setOverflowCheck(aclrtStream stream, uint32_t flag) {
  requireLiveStream(stream);
  if (flag != 0) fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "Foothill has no overflow flag: an overflow gives an infinity");
}

}  // namespace

aclError aclrtDeviceGetBareTgid(int32_t* pid) { return runtimeQuery(__func__, "pid", pid, getpid); }

aclError aclrtSetOpWaitTimeout(uint32_t timeout) {
  return runtimeCall(__func__, [&] { runtime::setWaitTimeout(timeout); });
}

// A limit that suits a chip would stop correct programs on a CPU, so it holds only for operators that wait.
aclError aclrtSetOpExecuteTimeOut(uint32_t timeout) {
  return runtimeCall(__func__, [&] { runtime::setErrandTimeout(timeout); });
}

aclError aclrtSetOpExecuteTimeOutV2(uint64_t /*timeout*/, uint64_t* actualTimeout) {
  return runtimeQuery(__func__, "actualTimeout", actualTimeout, [] { return UINT64_MAX; });
}

aclError aclrtCmoAsync(void* src, size_t size, aclrtCmoType cmoType, aclrtStream stream) {
  return runtimeCall(__func__, [&] {
    if (cmoType != ACL_RT_CMO_TYPE_PREFETCH) {
      fail(ACL_ERROR_INVALID_PARAM, "cmoType is {}, but must be ACL_RT_CMO_TYPE_PREFETCH", static_cast<int>(cmoType));
    }
    runtime::Lock lock;
    runtime::ownStream(lock, stream);
    const runtime::Block* block = runtime::blockAt(lock, abi::toAddress(src));
    if (block == nullptr || size == 0 || size > runtime::roomFrom(lock, *block, abi::toAddress(src))) {
      fail(ACL_ERROR_RT_PARAM_INVALID, "src is {} and size is {}, but they must name part of an allocation", src, size);
    }
  });
}

aclError aclrtSetStreamAttribute(aclrtStream stream, aclrtStreamAttr stmAttrType, aclrtStreamAttrValue* value) {
  return runtimeCall(__func__, [&] {
    runtime::requireGiven("value", value);
    switch (stmAttrType) {
      case ACL_STREAM_ATTR_FAILURE_MODE:
        return runtime::setFailureMode(stream, value->failureMode);
      case ACL_STREAM_ATTR_FLOAT_OVERFLOW_CHECK:
        return setOverflowCheck(stream, value->overflowSwitch);
      case ACL_STREAM_ATTR_USER_CUSTOM_TAG:
      case ACL_STREAM_ATTR_CACHE_OP_INFO:
        return requireLiveStream(stream);
      case ACL_STREAM_ATTR_PRIORITY:
        return setPriority(stream, value->streamPriority);
    }
    fail(ACL_ERROR_RT_PARAM_INVALID, "stmAttrType is {}, but must be an aclrtStreamAttr",
         static_cast<int>(stmAttrType));
  });
}

aclError aclrtSetStreamOverflowSwitch(aclrtStream stream, uint32_t flag) {
  return runtimeCall(__func__, [&] { setOverflowCheck(stream, flag); });
}

aclError aclrtGetStreamOverflowSwitch(aclrtStream stream, uint32_t* flag) {
  return runtimeQuery(__func__, "flag", flag, [&] {
    requireLiveStream(stream);
    return 0U;
  });
}

aclError aclrtGetLogicDevIdByUserDevId(int32_t userDevid, int32_t* logicDevId) {
  return runtimeQuery(__func__, "logicDevId", logicDevId, [&] {
    runtime::requireDevice("userDevid", userDevid);
    return runtime::backendDevice(userDevid);
  });
}

aclError aclrtGetDeviceResLimit(int32_t deviceId, aclrtDevResLimitType type, uint32_t* value) {
  return runtimeQuery(__func__, "value", value, [&] { return deviceCoreLimit(deviceId, type); });
}

aclError aclrtSetDeviceResLimit(int32_t deviceId, aclrtDevResLimitType type, uint32_t value) {
  return runtimeCall(__func__, [&] {
    requireCores(deviceId, type, value);
    coreLimits[deviceId][type] = value;
  });
}

aclError aclrtResetDeviceResLimit(int32_t deviceId) {
  return runtimeCall(__func__, [&] {
    runtime::requireDevice("deviceId", deviceId);
    for (auto& limit : coreLimits[deviceId]) limit = 0;
  });
}

aclError aclrtGetStreamResLimit(aclrtStream stream, aclrtDevResLimitType type, uint32_t* value) {
  return withStream(__func__, stream, [&](const runtime::Stream& found) {
    runtime::requireGiven("value", value);
    *value = streamCoreLimit(found, type);
  });
}

aclError aclrtSetStreamResLimit(aclrtStream stream, aclrtDevResLimitType type, uint32_t value) {
  return withStream(__func__, stream, [&](runtime::Stream& found) {
    requireCores(found.context->device, type, value);
    found.traits.coreLimits[type] = value;
  });
}

aclError aclrtResetStreamResLimit(aclrtStream stream) {
  return withStream(__func__, stream, [](runtime::Stream& found) { std::ranges::fill(found.traits.coreLimits, 0); });
}

aclError aclrtUseStreamResInCurrentThread(aclrtStream stream) {
  return withStream(__func__, stream,
                    [](const runtime::Stream& found) { runtime::thisThread.limitingStream = found.handle; });
}

aclError aclrtUnuseStreamResInCurrentThread(aclrtStream stream) {
  return withStream(__func__, stream, [](const runtime::Stream& found) {
    if (runtime::thisThread.limitingStream == found.handle) runtime::thisThread.limitingStream = nullptr;
  });
}

aclError aclrtGetResInCurrentThread(aclrtDevResLimitType type, uint32_t* value) {
  return runtimeQuery(__func__, "value", value, [&] {
    runtime::Lock lock;
    const runtime::StreamRef stream = runtime::streams.find(runtime::thisThread.limitingStream);
    return stream ? streamCoreLimit(*stream, type) : deviceCoreLimit(runtime::currentContext(lock)->device, type);
  });
}

aclError aclrtGetDeviceUtilizationRate(int32_t deviceId, aclrtUtilizationInfo* utilizationInfo) {
  return runtimeQuery(__func__, "utilizationInfo", utilizationInfo, [&] {
    runtime::requireDevice("deviceId", deviceId);
    constexpr int32_t kNotMeasured = -1;
    int32_t percent = 0;
    const runtime::Lock lock;
    runtime::streams.forEachOpen([&](const runtime::StreamRef& stream) {
      if (stream->context->device == deviceId && !stream->isIdle(lock)) percent = 100;
    });
    return aclrtUtilizationInfo{percent, percent, kNotMeasured, kNotMeasured, nullptr};
  });
}
