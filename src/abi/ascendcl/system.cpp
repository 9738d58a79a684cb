// What the toolkit and the chip say about themselves.
#include <acl/acl_rt_extras.h>

#include <algorithm>
#include <cstdio>

#include "abi/ascendcl/entry.h"
#include "runtime/device/device.h"
#include "runtime/device/hardware.h"
#include "runtime/memory/memory.h"

using namespace foothill;
using abi::runtimeCall;
using abi::runtimeQuery;

namespace {

// The release whose interfaces Foothill follows. Clients choose their code paths by it.
constexpr aclCANNPackageVersion kToolkitVersion = {"9.1.0", "9", "1", "0", "0", ""};
constexpr int32_t kToolkitVersionNumber = 90100000;

constexpr aclCannAttr kCannAttributes[] = {ACL_CANN_ATTR_INF_NAN, ACL_CANN_ATTR_BF16, ACL_CANN_ATTR_JIT_COMPILE};

// Clients probe for packages, so an absent one leaves no message that would turn up beside a later failure.
template <class Result, class Answer>
aclError packageQuery(const char* call, const char* pkgName, const char* resultName, Result* result, Answer answer) {
  constexpr std::string_view kPackages[] = {"runtime",         "opbase", "ops_math", "ops_nn",
                                            "ops_transformer", "ops_cv", "hccl",     "hcomm"};
  bool isAbsent = false;
  const aclError status = runtimeCall(call, [&] {
    runtime::requireGiven("pkgName", pkgName);
    runtime::requireGiven(resultName, result);
    std::string name = pkgName;
    std::replace(name.begin(), name.end(), '-', '_');
    isAbsent = std::find(std::begin(kPackages), std::end(kPackages), name) == std::end(kPackages);
    if (!isAbsent) answer();
  });
  return isAbsent ? ACL_ERROR_INVALID_FILE : status;
}

int64_t deviceAttribute(int32_t device, aclrtDevAttr attr) {
  runtime::requireDevice("deviceId", device);
  const runtime::Hardware chip = runtime::hardware();
  switch (attr) {
    case ACL_DEV_ATTR_AICPU_CORE_NUM:
      return chip.scalarCores;
    case ACL_DEV_ATTR_AICORE_CORE_NUM:
    case ACL_DEV_ATTR_CUBE_CORE_NUM:
      return chip.cubeCores;
    case ACL_DEV_ATTR_VECTOR_CORE_NUM:
      return chip.vectorCores;
    case ACL_DEV_ATTR_UBUF_PER_VECTOR_CORE:
      return chip.vectorBufferBytes;
    case ACL_DEV_ATTR_L2_CACHE_SIZE:
      return chip.cacheBytes;
    case ACL_DEV_ATTR_NPU_ARCH:
      return chip.architecture;
    case ACL_DEV_ATTR_TOTAL_GLOBAL_MEM_SIZE:
      return static_cast<int64_t>(runtime::memoryInfoOf(device).total);
    case ACL_DEV_ATTR_PHY_CHIP_ID:
      return runtime::backendDevice(device);
    case ACL_DEV_ATTR_IS_VIRTUAL:
      return 0;
    default:
      fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "attr is {}, for which Foothill has no value", static_cast<int>(attr));
  }
}

}  // namespace

aclError aclsysGetCANNVersion(aclCANNPackageName name, aclCANNPackageVersion* version) {
  return runtimeQuery(__func__, "version", version, [&] {
    if (name < ACL_PKG_NAME_CANN || name > ACL_PKG_NAME_DRIVER) {
      fail(ACL_ERROR_INVALID_PARAM, "name is {}, but must be an aclCANNPackageName", static_cast<int>(name));
    }
    return kToolkitVersion;
  });
}

aclError aclsysGetVersionStr(char* pkgName, char* versionStr) {
  return packageQuery(__func__, pkgName, "versionStr", versionStr,
                      [&] { std::snprintf(versionStr, ACL_PKG_VERSION_MAX_SIZE, "%s", kToolkitVersion.version); });
}

aclError aclsysGetVersionNum(char* pkgName, int32_t* versionNum) {
  return packageQuery(__func__, pkgName, "versionNum", versionNum, [&] { *versionNum = kToolkitVersionNumber; });
}

aclError aclGetCannAttributeList(const aclCannAttr** cannAttrList, size_t* num) {
  return runtimeQuery(__func__, "cannAttrList", cannAttrList, [&] {
    runtime::requireGiven("num", num);
    *num = std::size(kCannAttributes);
    return kCannAttributes;
  });
}

aclError aclGetCannAttribute(aclCannAttr cannAttr, int32_t* value) {
  return runtimeQuery(__func__, "value", value, [&] {
    if (cannAttr < ACL_CANN_ATTR_INF_NAN || cannAttr > ACL_CANN_ATTR_JIT_COMPILE) {
      fail(ACL_ERROR_INVALID_PARAM, "cannAttr is {}, but must be one from aclGetCannAttributeList",
           static_cast<int>(cannAttr));
    }
    return cannAttr == ACL_CANN_ATTR_JIT_COMPILE ? 0 : 1;
  });
}

aclError aclrtGetDeviceInfo(uint32_t deviceId, aclrtDevAttr attr, int64_t* value) {
  return runtimeQuery(__func__, "value", value, [&] { return deviceAttribute(static_cast<int32_t>(deviceId), attr); });
}

aclError aclGetDeviceCapability(uint32_t deviceId, aclDeviceInfo deviceInfo, int64_t* value) {
  return runtimeQuery(__func__, "value", value, [&] {
    constexpr aclrtDevAttr kAttributes[] = {ACL_DEV_ATTR_AICORE_CORE_NUM, ACL_DEV_ATTR_VECTOR_CORE_NUM,
                                            ACL_DEV_ATTR_L2_CACHE_SIZE};
    if (deviceInfo < ACL_DEVICE_INFO_AI_CORE_NUM || deviceInfo > ACL_DEVICE_INFO_L2_SIZE) {
      fail(ACL_ERROR_INVALID_PARAM, "deviceInfo is {}, but must be an aclDeviceInfo", static_cast<int>(deviceInfo));
    }
    return deviceAttribute(static_cast<int32_t>(deviceId), kAttributes[deviceInfo]);
  });
}

aclError aclrtQueryDeviceStatus(int32_t deviceId, aclrtDeviceStatus* deviceStatus) {
  return runtimeQuery(__func__, "deviceStatus", deviceStatus, [&] {
    runtime::requireDevice("deviceId", deviceId);
    return ACL_RT_DEVICE_STATUS_NORMAL;
  });
}

aclError aclrtSetDeviceSatMode(aclrtFloatOverflowMode mode) {
  return runtimeCall(__func__, [&] {
    if (mode == ACL_RT_OVERFLOW_MODE_INFNAN) return;
    if (mode != ACL_RT_OVERFLOW_MODE_SATURATION) {
      fail(ACL_ERROR_INVALID_PARAM, "mode is {}, but must be ACL_RT_OVERFLOW_MODE_INFNAN", static_cast<int>(mode));
    }
    fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "Foothill does not saturate: an overflow gives an infinity");
  });
}

aclError aclrtGetDeviceSatMode(aclrtFloatOverflowMode* mode) {
  return runtimeQuery(__func__, "mode", mode, [] { return ACL_RT_OVERFLOW_MODE_INFNAN; });
}
