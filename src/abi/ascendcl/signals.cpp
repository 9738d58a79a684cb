#include "runtime/streams/signals.h"

#include "abi/ascendcl/entry.h"

using namespace foothill;
using abi::runtimeCall;
using abi::runtimeQuery;

aclError aclrtCreateNotify(aclrtNotify* notify, uint64_t flag) {
  return runtimeQuery(__func__, "notify", notify, [&] {
    if (flag > ACL_NOTIFY_DEVICE_USE_ONLY) {
      fail(ACL_ERROR_RT_PARAM_INVALID, "flag is {:#x}, but must be ACL_NOTIFY_DEFAULT or _DEVICE_USE_ONLY", flag);
    }
    return runtime::createNotify();
  });
}

aclError aclrtDestroyNotify(aclrtNotify notify) {
  return runtimeCall(__func__, [&] { runtime::destroyNotify(notify); });
}

aclError aclrtRecordNotify(aclrtNotify notify, aclrtStream stream) {
  return runtimeCall(__func__, [&] { runtime::recordNotify(notify, stream); });
}

aclError aclrtWaitAndResetNotify(aclrtNotify notify, aclrtStream stream, uint32_t timeout) {
  return runtimeCall(__func__, [&] { runtime::waitAndResetNotify(notify, stream, timeout); });
}

aclError aclrtValueWrite(void* devAddr, uint64_t value, uint32_t flag, aclrtStream stream) {
  return abi::enqueuingCall(__func__, [&] {
    runtime::requireGiven("devAddr", devAddr);
    abi::requireZero("flag", flag, ACL_ERROR_RT_PARAM_INVALID);
    runtime::writeValue({abi::toAddress(devAddr), value}, stream);
  });
}

aclError aclrtValueWait(void* devAddr, uint64_t value, uint32_t flag, aclrtStream stream) {
  return abi::enqueuingCall(__func__, [&] {
    runtime::requireGiven("devAddr", devAddr);
    if (flag > ACL_STREAM_WAIT_VALUE_NOR) {
      fail(ACL_ERROR_RT_PARAM_INVALID, "flag is {}, but must be ACL_STREAM_WAIT_VALUE_GEQ, _EQ, _AND or _NOR", flag);
    }
    runtime::waitForValue({abi::toAddress(devAddr), value, flag}, stream);
  });
}
