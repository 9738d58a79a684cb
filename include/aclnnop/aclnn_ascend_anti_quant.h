#ifndef FOOTHILL_ACLNNOP_ACLNN_ASCEND_ANTI_QUANT_H
#define FOOTHILL_ACLNNOP_ACLNN_ASCEND_ANTI_QUANT_H

#include "aclnn/aclnn_base.h"
#include "aclnn_util.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * y = (x + offset) * scale, computed in FLOAT and rounded to dstType, which must be y's type: FLOAT16 or BF16.
 * offset may be null. With sqrtMode, scale is squared first.
 *
 * scale and offset hold one value, or one for each place along the last or the second last axis of y. Each element of
 * an INT32 x stands for eight 4-bit integers, lowest first.
 */
ACLNN_API aclnnStatus aclnnAscendAntiQuantGetWorkspaceSize(const aclTensor* x, const aclTensor* scale,
                                                           const aclTensor* offset, int64_t dstType, bool sqrtMode,
                                                           const aclTensor* y, uint64_t* workspaceSize,
                                                           aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnAscendAntiQuant(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                                           aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif
