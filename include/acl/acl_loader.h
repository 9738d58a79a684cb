// Not for programs to include: what libascendcl.so exports only so that other libraries can be loaded.
#ifndef FOOTHILL_ACL_ACL_LOADER_H
#define FOOTHILL_ACL_ACL_LOADER_H

#include <stdarg.h>

#include "acl_rt_extras.h"

#ifdef __cplusplus
extern "C" {
#endif

// aclAppLog, with its arguments gathered.
ACL_FUNC_VISIBILITY void foothillAppLog(aclLogLevel logLevel, const char* func, const char* file, uint32_t line,
                                        const char* fmt, va_list arguments);

// The toolkit's inner interfaces for custom kernels and its profiler, which torch_npu imports. Each records a failure
// and returns ACL_ERROR_RT_FEATURE_NOT_SUPPORT, or 0 in place of a value. Only MsprofRegisterCallback succeeds.

ACL_FUNC_VISIBILITY int32_t rtDevBinaryRegister(const void* bin, void** hdl);
ACL_FUNC_VISIBILITY int32_t rtFunctionRegister(void* binHandle, const void* stubFunc, const char* stubName,
                                               const void* kernelInfoExt, uint32_t funcMode);
ACL_FUNC_VISIBILITY int32_t rtGetC2cCtrlAddr(uint64_t* addr, uint32_t* len);
ACL_FUNC_VISIBILITY int32_t rtKernelLaunch(const void* stubFunc, uint32_t numBlocks, void* args, uint32_t argsSize,
                                           void* smDesc, aclrtStream stm);

ACL_FUNC_VISIBILITY int32_t MsprofRegisterCallback(uint32_t moduleId, void* handle);
ACL_FUNC_VISIBILITY int32_t MsprofReportApi(uint32_t nonPersistantFlag, const void* api);
ACL_FUNC_VISIBILITY int32_t MsprofReportCompactInfo(uint32_t nonPersistantFlag, void* data, uint32_t length);
ACL_FUNC_VISIBILITY int32_t MsprofReportAdditionalInfo(uint32_t nonPersistantFlag, void* data, uint32_t length);
ACL_FUNC_VISIBILITY uint64_t MsprofGetHashId(const char* hashInfo, size_t length);
ACL_FUNC_VISIBILITY uint64_t MsprofSysCycleTime(void);

#ifdef __cplusplus
}
#endif

#endif
