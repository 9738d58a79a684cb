#ifndef FOOTHILL_ACLNNOP_ACLNN_GATHER_V2_H
#define FOOTHILL_ACLNNOP_ACLNN_GATHER_V2_H

#include "aclnn/aclnn_base.h"
#include "aclnn_util.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Picks one whole slice of self along dim for each index. out has the shape of self, with that of index in place of
 * axis dim; an index of rank 0 counts as shape [1]. A negative index counts from the end.
 */
ACLNN_API aclnnStatus aclnnGatherV2GetWorkspaceSize(const aclTensor* self, int64_t dim, const aclTensor* index,
                                                    aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnGatherV2(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                                    aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif
