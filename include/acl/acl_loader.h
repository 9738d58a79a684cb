// Not for programs to include: what libascendcl.so exports only so that other libraries can be loaded.
#ifndef FOOTHILL_ACL_ACL_LOADER_H
#define FOOTHILL_ACL_ACL_LOADER_H

#include <stdarg.h>
#include <stdbool.h>

#include "acl_rt_extras.h"

#ifdef __cplusplus
extern "C" {
#endif

// aclAppLog, with its arguments gathered.
ACL_FUNC_VISIBILITY void foothillAppLog(aclLogLevel logLevel, const char* func, const char* file, uint32_t line,
                                        const char* fmt, va_list arguments);

// Records that `call` needs `lack`, and returns ACL_ERROR_RT_FEATURE_NOT_SUPPORT or throws a std::runtime_error.
ACL_FUNC_VISIBILITY aclError foothillRefuse(const char* call, const char* lack, bool throws);

// The callback would be told when the toolkit's own profiler starts, which it never does.
ACL_FUNC_VISIBILITY int32_t MsprofRegisterCallback(uint32_t moduleId, void* handle);

#ifdef __cplusplus
}
#endif

#endif
