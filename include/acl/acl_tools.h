// Not for programs to include: what profilers and test runners look up by name. Only the calls and records that
// torch_npu uses are here, and plain integers stand for the vendor's enumerations.
#ifndef FOOTHILL_ACL_ACL_TOOLS_H
#define FOOTHILL_ACL_ACL_TOOLS_H

#include <stdbool.h>

#include "acl_base.h"

#ifdef __cplusplus
extern "C" {
#endif

// In libascendcl.so. For use between tests: a context whose fault some call has returned takes work again, and checking
// mode forgets which mistakes it has reported.
ACL_FUNC_VISIBILITY aclError foothillRecover(void);

// In libascendcl.so. Each stop writes the work of the chosen devices to foothill_trace.json in `folder`. There are no
// hardware counters, whatever `metrics`, `events` and `dataTypes` ask for, and the log says so.
typedef struct aclprofConfig aclprofConfig;
ACL_FUNC_VISIBILITY aclError aclprofInit(const char* folder, size_t length);
ACL_FUNC_VISIBILITY aclprofConfig* aclprofCreateConfig(const uint32_t* devices, uint32_t deviceCount, int32_t metrics,
                                                       const void* events, uint64_t dataTypes);
ACL_FUNC_VISIBILITY aclError aclprofStart(const aclprofConfig* config);
ACL_FUNC_VISIBILITY aclError aclprofStop(const aclprofConfig* config);
ACL_FUNC_VISIBILITY aclError aclprofDestroyConfig(const aclprofConfig* config);
ACL_FUNC_VISIBILITY aclError aclprofFinalize(void);

// In libascend_hal.so. There is no driver, so the version is 0.
ACL_FUNC_VISIBILITY int32_t halGetAPIVersion(int32_t* version);

// In libmspti.so. The kinds of activity are 2, an operator or a collective, and 8, the pushed id under which one was
// enqueued. A record's names last until `completed` returns.
typedef void (*FoothillBufferRequest)(uint8_t** buffer, size_t* size, size_t* mostRecords);
typedef void (*FoothillBufferCompletion)(uint8_t* buffer, size_t size, size_t validSize);
ACL_FUNC_VISIBILITY int32_t msptiSubscribe(void** subscriber, void* callback, void* userData);
ACL_FUNC_VISIBILITY int32_t msptiUnsubscribe(void* subscriber);
ACL_FUNC_VISIBILITY int32_t msptiActivityRegisterCallbacks(FoothillBufferRequest request,
                                                           FoothillBufferCompletion completed);
ACL_FUNC_VISIBILITY int32_t msptiActivityEnable(int32_t kind);
ACL_FUNC_VISIBILITY int32_t msptiActivityDisable(int32_t kind);
ACL_FUNC_VISIBILITY bool msptiActivityIsEnabled(int32_t kind);
ACL_FUNC_VISIBILITY int32_t msptiActivityFlushAll(uint32_t flag);
ACL_FUNC_VISIBILITY int32_t msptiActivityGetNextRecord(uint8_t* buffer, size_t validSize, void** record);
ACL_FUNC_VISIBILITY int32_t msptiActivityPushExternalCorrelationId(int32_t kind, uint64_t id);
ACL_FUNC_VISIBILITY int32_t msptiActivityPopExternalCorrelationId(int32_t kind, uint64_t* lastId);

#ifdef __cplusplus
}
#endif

#endif
