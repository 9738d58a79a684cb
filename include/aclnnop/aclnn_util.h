// How operators are declared.
#ifndef FOOTHILL_ACLNNOP_ACLNN_UTIL_H
#define FOOTHILL_ACLNNOP_ACLNN_UTIL_H

#include "aclnn/aclnn_base.h"

#define ACLNN_API __attribute__((visibility("default")))

#ifdef __cplusplus
#define ACLNN_C_API extern "C" ACLNN_API
#else
#define ACLNN_C_API ACLNN_API
#endif

// Declares both phases of the operator `name`. libopapi.so exports them, and so does libopapi_<library>.so.
#define ACLNN_PAIR(library, name, ...)                                                                            \
  ACLNN_C_API aclnnStatus name##GetWorkspaceSize(__VA_ARGS__, uint64_t* workspaceSize, aclOpExecutor** executor); \
  ACLNN_C_API aclnnStatus name(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream)

/* The same, and nameGetMaxWorkspaceSize: a first phase whose size is enough for any lengths of the sequences. */
#define ACLNN_PAIR_WITH_MAX(library, name, ...)                                                                      \
  ACLNN_C_API aclnnStatus name##GetMaxWorkspaceSize(__VA_ARGS__, uint64_t* workspaceSize, aclOpExecutor** executor); \
  ACLNN_PAIR(library, name, __VA_ARGS__)

#endif
