#pragma once
#include "aclnn_util.h"

// Copies updates[i] into data[i], from position indices[i] along axis, which is not axis 0. With indices of shape [N,
// 2], it goes into data[indices[i][0]] from position indices[i][1]. The whole range must fit.
ACLNN_PAIR(nn, aclnnInplaceScatterUpdate, aclTensor* data, const aclTensor* indices, const aclTensor* updates,
           int64_t axis);
