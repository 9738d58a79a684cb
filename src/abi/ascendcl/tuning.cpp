// Hints and limits for streams and devices, and how busy a device is.
#include <acl/acl_rt_extras.h>
#include <unistd.h>

#include "abi/ascendcl/entry.h"
#include "base/settings.h"
#include "runtime/device/device.h"
#include "runtime/device/hardware.h"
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

// A limit that suits a chip would stop correct programs on a CPU.
aclError aclrtSetOpExecuteTimeOut(uint32_t /*timeout*/) { return ACL_SUCCESS; }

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
      case ACL_STREAM_ATTR_PRIORITY:
        return requireLiveStream(stream);
    }
    fail(ACL_ERROR_RT_PARAM_INVALID, "stmAttrType is {}, but must be an aclrtStreamAttr",
         static_cast<int>(stmAttrType));
  });
}

aclError aclrtSetStreamOverflowSwitch(aclrtStream stream, uint32_t flag) {
  return runtimeCall(__func__, [&] { setOverflowCheck(stream, flag); });
}

aclError aclrtGetDeviceResLimit(int32_t deviceId, aclrtDevResLimitType type, uint32_t* value) {
  return runtimeQuery(__func__, "value", value, [&] {
    const uint32_t cores = coresOf(deviceId, type);
    const uint32_t limit = coreLimits[deviceId][type];
    return limit != 0 ? limit : cores;
  });
}

aclError aclrtSetDeviceResLimit(int32_t deviceId, aclrtDevResLimitType type, uint32_t value) {
  return runtimeCall(__func__, [&] {
    const uint32_t cores = coresOf(deviceId, type);
    if (value > cores) fail(ACL_ERROR_RT_PARAM_INVALID, "value is {}, but the device has {} such cores", value, cores);
    coreLimits[deviceId][type] = value;
  });
}

aclError aclrtResetDeviceResLimit(int32_t deviceId) {
  return runtimeCall(__func__, [&] {
    runtime::requireDevice("deviceId", deviceId);
    for (auto& limit : coreLimits[deviceId]) limit = 0;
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
