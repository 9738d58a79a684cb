// The profiler's records, as far as Triton's launcher names them. Foothill never turns profiling on, so none is ever
// filled in, and the layouts and numbers are its own.
#ifndef FOOTHILL_RUNTIME_RT_H
#define FOOTHILL_RUNTIME_RT_H

// Earlier versions launch through functions that were declared here.
#if defined(Py_PYTHON_H) && !defined(TRITON_CANN_910)
#error "Foothill supports triton-ascend 3.6.0.post4, and not 3.2 or another that uses the rt functions"
#endif

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
  MSPROF_GE_TASK_TYPE_AI_CORE,
  MSPROF_GE_TASK_TYPE_AIV,
  MSPROF_GE_TASK_TYPE_MIX_AIC,
  MSPROF_GE_TASK_TYPE_MIX_AIV,
  MSPROF_GE_TENSOR_TYPE_INPUT,
  MSPROF_GE_TENSOR_TYPE_OUTPUT,
  MSPROF_REPORT_NODE_LEVEL,
  MSPROF_REPORT_NODE_LAUNCH_TYPE,
  MSPROF_REPORT_NODE_BASIC_INFO_TYPE,
  MSPROF_REPORT_NODE_CONTEXT_ID_INFO_TYPE,
  MSPROF_REPORT_NODE_TENSOR_INFO_TYPE,
  MSPROF_GE_TENSOR_DATA_NUM = 5,
  MSPROF_GE_TENSOR_DATA_SHAPE_LEN = 8,
  MSPROF_ADDTIONAL_INFO_DATA_LENGTH = 256,
};

typedef struct MsprofCommandHandle {
  uint64_t profSwitch;
  uint32_t type;
} MsprofCommandHandle;

typedef struct MsprofApi {
  uint32_t magicNumber, level, type, threadId;
  uint64_t beginTime, endTime, itemId;
} MsprofApi;

typedef struct MsprofCompactInfo {
  uint32_t magicNumber, level, type, threadId;
  uint64_t timeStamp;
  struct {
    struct {
      uint64_t opName, opType;
      uint32_t taskType, blockDim;
    } nodeBasicInfo;
  } data;
} MsprofCompactInfo;

typedef struct MsprofAdditionalInfo {
  uint32_t magicNumber, level, type, threadId;
  uint64_t timeStamp;
  uint8_t data[MSPROF_ADDTIONAL_INFO_DATA_LENGTH];
} MsprofAdditionalInfo;

typedef struct MsprofContextIdInfo {
  uint64_t opName;
  uint32_t ctxIdNum, ctxIds[1];
} MsprofContextIdInfo;

typedef struct MsprofTensorInfo {
  uint64_t opName;
  uint32_t tensorNum;
  struct {
    uint32_t tensorType, format, dataType, shape[MSPROF_GE_TENSOR_DATA_SHAPE_LEN];
  } tensorData[MSPROF_GE_TENSOR_DATA_NUM];
} MsprofTensorInfo;

uint64_t MsprofGetHashId(const char* hashInfo, size_t length);
int32_t MsprofReportCompactInfo(uint32_t nonPersistantFlag, void* data, uint32_t length);
int32_t MsprofReportAdditionalInfo(uint32_t nonPersistantFlag, void* data, uint32_t length);

#ifdef __cplusplus
}
#endif

#endif
