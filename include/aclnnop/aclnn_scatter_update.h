#pragma once
#include "aclnn_util.h"

/*
 * Copies each batch of updates into data, at an offset along axis, which must not be axis 0.
 *
 * With indices of shape [N], updates[i] goes to data[i] from position indices[i]. With shape [N, 2] it goes to
 * data[indices[i][0]] from position indices[i][1]. No tensor may be empty.
 */
ACLNN_PAIR(nn, aclnnInplaceScatterUpdate, aclTensor* data, const aclTensor* indices, const aclTensor* updates,
           int64_t axis);
