#ifndef FOOTHILL_ACLNNOP_ACLNN_QUANT_SCATTER_V2_H
#define FOOTHILL_ACLNNOP_ACLNN_QUANT_SCATTER_V2_H

#include "aclnn/aclnn_base.h"
#include "aclnn_util.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Stores updates / quantScales + quantZeroPoints in selfRef, rounded to its 8-bit type with saturation. Scales and zero
 * points run along the last axis, which quantAxis must name; quantZeroPoints may be null.
 *
 * With indices of shape [N], updates[i] goes to selfRef[i] from position indices[i] along axis. With shape [N, 2] it
 * goes to selfRef[indices[i][0]] from position indices[i][1].
 *
 * reduction must be 1. roundMode is "round" or "hybrid" for HIFLOAT8, and "rint" for INT8, FLOAT8_E4M3FN and
 * FLOAT8_E5M2.
 */
ACLNN_API aclnnStatus aclnnInplaceQuantScatterV2GetWorkspaceSize(aclTensor* selfRef, const aclTensor* indices,
                                                                 const aclTensor* updates, const aclTensor* quantScales,
                                                                 const aclTensor* quantZeroPoints, int64_t axis,
                                                                 int64_t quantAxis, int64_t reduction,
                                                                 const char* roundMode, uint64_t* workspaceSize,
                                                                 aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnInplaceQuantScatterV2(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                                                 aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif
