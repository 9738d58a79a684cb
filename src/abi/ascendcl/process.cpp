#include "runtime/process.h"

#include "abi/ascendcl/entry.h"
#include "base/recent_errors.h"
#include "base/settings.h"
#include "hccl/joining/vacancy.h"

using namespace foothill;
using abi::runtimeCall;
using abi::runtimeQuery;

namespace {

aclError lastError(const char* call, aclrtLastErrLevel level, bool clear) {
  if (level != ACL_RT_THREAD_LEVEL) {
    return runtimeCall(call, [&] {
      fail(ACL_ERROR_INVALID_PARAM, "level is {}, but must be ACL_RT_THREAD_LEVEL", static_cast<int>(level));
    });
  }
  aclError& last = runtime::thisThread.lastError;
  return clear ? std::exchange(last, ACL_SUCCESS) : last;
}

}  // namespace

aclError aclInit(const char* configPath) {
  return runtimeCall(__func__, [&] { runtime::initialise(configPath); });
}

aclError aclFinalize() {
  return runtimeCall(__func__, [] {
    runtime::finalise();
    hccl::withdrawUnusedHubs();
  });
}

aclError aclFinalizeReference(uint64_t* refCount) {
  return runtimeCall(__func__, [&] {
    const uint64_t left = runtime::dropInitReference();
    if (left == 0) hccl::withdrawUnusedHubs();
    if (refCount != nullptr) *refCount = left;
  });
}

aclError aclrtGetVersion(int32_t* majorVersion, int32_t* minorVersion, int32_t* patchVersion) {
  return runtimeCall(__func__, [&] {
    runtime::requireGiven("majorVersion", majorVersion);
    runtime::requireGiven("minorVersion", minorVersion);
    runtime::requireGiven("patchVersion", patchVersion);
    *majorVersion = ACL_MAJOR_VERSION;
    *minorVersion = ACL_MINOR_VERSION;
    *patchVersion = ACL_PATCH_VERSION;
  });
}

aclError aclrtGetRunMode(aclrtRunMode* runMode) {
  return runtimeQuery(__func__, "runMode", runMode, [] { return ACL_HOST; });
}

const char* aclrtGetSocName() {
  const char* name = nullptr;
  runtimeCall(__func__, [&] { name = settings().socName.c_str(); });
  return name;
}

aclError aclrtSetSysParamOpt(aclSysParamOpt opt, int64_t value) {
  return runtimeCall(__func__, [&] { runtime::processOptions(runtime::Lock()).set(opt, value); });
}

aclError aclrtGetSysParamOpt(aclSysParamOpt opt, int64_t* value) {
  return runtimeQuery(__func__, "value", value, [&] { return runtime::processOptions(runtime::Lock()).get(opt); });
}

const char* aclGetRecentErrMsg() {
  runtime::late::noteErrorTextRead();
  return takeRecentErrors();
}

aclError aclrtGetLastError(aclrtLastErrLevel level) { return lastError(__func__, level, true); }

aclError aclrtPeekAtLastError(aclrtLastErrLevel level) { return lastError(__func__, level, false); }
