// What needs a chip or its driver. Each function is here because a client cannot be loaded without it.
#include <acl/acl_loader.h>

#include "abi/ascendcl/entry.h"

namespace {

aclError lacks(const char* call, const char* what) {
  return foothill::abi::runtimeCall(
      call, [&] { foothill::fail(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "Foothill does not support {}", what); });
}

constexpr const char* kDumps = "dumps of operators' data; FOOTHILL_TRACE lists the operators that run";
constexpr const char* kCustomKernels = "custom kernels, which are machine code for a chip";
constexpr const char* kSharedMemory =
    "sharing physical handles between processes; aclrtIpcMemGetExportKey shares allocations";
constexpr const char* kProfiler = "the toolkit's profiler; FOOTHILL_TRACE writes a timeline";

}  // namespace

aclError aclmdlInitDump() { return lacks(__func__, kDumps); }

aclError aclmdlSetDump(const char*) { return lacks(__func__, kDumps); }

aclError aclmdlFinalizeDump() { return lacks(__func__, kDumps); }

aclError aclrtGetFunctionAddr(aclrtFuncHandle, void**, void**) { return lacks(__func__, kCustomKernels); }

int32_t rtDevBinaryRegister(const void*, void**) { return lacks(__func__, kCustomKernels); }

int32_t rtFunctionRegister(void*, const void*, const char*, const void*, uint32_t) {
  return lacks(__func__, kCustomKernels);
}

int32_t rtGetC2cCtrlAddr(uint64_t*, uint32_t*) { return lacks(__func__, kCustomKernels); }

int32_t rtKernelLaunch(const void*, uint32_t, void*, uint32_t, void*, aclrtStream) {
  return lacks(__func__, kCustomKernels);
}

aclError aclrtMemExportToShareableHandle(aclrtDrvMemHandle, aclrtMemHandleType, uint64_t, uint64_t*) {
  return lacks(__func__, kSharedMemory);
}

aclError aclrtMemImportFromShareableHandle(uint64_t, int32_t, aclrtDrvMemHandle*) {
  return lacks(__func__, kSharedMemory);
}

aclError aclrtMemSetPidToShareableHandle(uint64_t, int32_t*, size_t) { return lacks(__func__, kSharedMemory); }

// The callback would be told when that profiler starts, which it never does.
int32_t MsprofRegisterCallback(uint32_t, void*) { return ACL_SUCCESS; }

int32_t MsprofReportApi(uint32_t, const void*) { return lacks(__func__, kProfiler); }

int32_t MsprofReportCompactInfo(uint32_t, void*, uint32_t) { return lacks(__func__, kProfiler); }

int32_t MsprofReportAdditionalInfo(uint32_t, void*, uint32_t) { return lacks(__func__, kProfiler); }

uint64_t MsprofGetHashId(const char*, size_t) {
  lacks(__func__, kProfiler);
  return 0;
}

uint64_t MsprofSysCycleTime() {
  lacks(__func__, kProfiler);
  return 0;
}
