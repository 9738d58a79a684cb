#include "runtime/device/device.h"

#include <sys/utsname.h>

#include "abi/ascendcl/entry.h"
#include "runtime/streams/stream_calls.h"

using namespace foothill;
using abi::runtimeCall;
using abi::runtimeQuery;

// Programs ask these to learn whether there is a context, so "there is none" is an answer and not their last error.
template <class Result, class Compute>
static aclError contextQuery(const char* call, const char* name, Result* result, Compute compute) {
  const aclError earlier = runtime::thisThread.lastError;
  const aclError status = runtimeQuery(call, name, result, compute);
  if (status == ACL_ERROR_RT_CONTEXT_NULL) runtime::thisThread.lastError = earlier;
  return status;
}

aclError aclrtGetDeviceCount(uint32_t* count) { return runtimeQuery(__func__, "count", count, runtime::deviceCount); }

aclError aclrtSetDevice(int32_t deviceId) {
  return runtimeCall(__func__, [&] { runtime::setDevice(deviceId); });
}

aclError aclrtResetDevice(int32_t deviceId) {
  return runtimeCall(__func__, [&] { runtime::resetDevice(deviceId, false); });
}

aclError aclrtResetDeviceForce(int32_t deviceId) {
  return runtimeCall(__func__, [&] { runtime::resetDevice(deviceId, true); });
}

aclError aclrtGetDevice(int32_t* deviceId) {
  return contextQuery(__func__, "deviceId", deviceId, [] { return runtime::askForContext()->device; });
}

aclError aclrtGetPrimaryCtxState(int32_t deviceId, uint32_t* flags, int32_t* active) {
  return runtimeQuery(__func__, "active", active, [&] {
    abi::requireZero("flags", abi::toAddress(flags));
    return runtime::hasDefaultContext(deviceId) ? 1 : 0;
  });
}

aclError aclrtDeviceGetUuid(int32_t deviceId, aclrtUuid* uuid) {
  return runtimeQuery(__func__, "uuid", uuid, [&] {
    runtime::requireDevice("deviceId", deviceId);
    utsname machine{};
    uname(&machine);
    const auto hashOf = [&](int half) {
      return uint64_t{
          std::hash<std::string>()(format("{} {} {}", half, machine.nodename, runtime::backendDevice(deviceId)))};
    };
    return std::bit_cast<aclrtUuid>(std::array{hashOf(0), hashOf(1)});
  });
}

aclError aclrtSynchronizeDevice() {
  return abi::awaitingCall(__func__, [] { runtime::synchronizeContext(-1); });
}

aclError aclrtSynchronizeDeviceWithTimeout(int32_t timeout) {
  return abi::awaitingCall(__func__, [&] { runtime::synchronizeContext(timeout); });
}

aclError aclrtDeviceCanAccessPeer(int32_t* canAccessPeer, int32_t deviceId, int32_t peerDeviceId) {
  return runtimeQuery(__func__, "canAccessPeer", canAccessPeer, [&] {
    runtime::requirePeers(deviceId, peerDeviceId);
    return 1;
  });
}

aclError aclrtDeviceEnablePeerAccess(int32_t peerDeviceId, uint32_t flags) {
  return runtimeCall(__func__, [&] {
    abi::requireZero("flags", flags, ACL_ERROR_FEATURE_UNSUPPORTED);
    runtime::setPeerAccess(runtime::currentDevice(), peerDeviceId, true);
  });
}

aclError aclrtDeviceDisablePeerAccess(int32_t peerDeviceId) {
  return runtimeCall(__func__, [&] { runtime::setPeerAccess(runtime::currentDevice(), peerDeviceId, false); });
}

aclError aclrtCreateContext(aclrtContext* context, int32_t deviceId) {
  return runtimeQuery(__func__, "context", context, [&] { return runtime::createContext(deviceId); });
}

aclError aclrtDestroyContext(aclrtContext context) {
  return runtimeCall(__func__, [&] { runtime::destroyContext(context); });
}

aclError aclrtSetCurrentContext(aclrtContext context) {
  return runtimeCall(__func__, [&] { runtime::setCurrentContext(context); });
}

aclError aclrtGetCurrentContext(aclrtContext* context) {
  return contextQuery(__func__, "context", context, [] { return runtime::askForContext().handle(); });
}

aclError aclrtCtxGetCurrentDefaultStream(aclrtStream* stream) {
  return contextQuery(__func__, "stream", stream, [] { return runtime::askForContext()->defaultStream; });
}

aclError aclrtCtxSetSysParamOpt(aclSysParamOpt opt, int64_t value) {
  return runtimeCall(__func__, [&] {
    runtime::Lock lock;
    runtime::currentContext(lock)->options.set(opt, value);
  });
}

aclError aclrtCtxGetSysParamOpt(aclSysParamOpt opt, int64_t* value) {
  return runtimeQuery(__func__, "value", value, [&] {
    runtime::Lock lock;
    return runtime::currentContext(lock)->options.get(opt);
  });
}
