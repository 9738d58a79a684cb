#ifndef FOOTHILL_ACLNNOP_ACLNN_SCATTER_UPDATE_H
#define FOOTHILL_ACLNNOP_ACLNN_SCATTER_UPDATE_H

#include "aclnn/aclnn_base.h"
#include "aclnn_util.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Copies each batch of updates into data, at an offset along axis, which must not be axis 0.
 *
 * With indices of shape [N], updates[i] goes to data[i] from position indices[i]. With shape [N, 2] it goes to
 * data[indices[i][0]] from position indices[i][1]. No tensor may be empty.
 */
ACLNN_API aclnnStatus aclnnInplaceScatterUpdateGetWorkspaceSize(aclTensor* data, const aclTensor* indices,
                                                                const aclTensor* updates, int64_t axis,
                                                                uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnInplaceScatterUpdate(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                                                aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif
