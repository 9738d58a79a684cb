#ifndef FOOTHILL_ACLNNOP_ACLNN_INDEX_ADD_H
#define FOOTHILL_ACLNNOP_ACLNN_INDEX_ADD_H

#include "aclnn/aclnn_base.h"
#include "aclnn_util.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * out starts as self. Then alpha times slice i of source along dim is added to slice index[i]. index has rank 0 or 1,
 * and no index may be negative.
 */
ACLNN_API aclnnStatus aclnnIndexAddGetWorkspaceSize(const aclTensor* self, int64_t dim, const aclTensor* index,
                                                    const aclTensor* source, const aclScalar* alpha, aclTensor* out,
                                                    uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnIndexAdd(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                                    aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif
