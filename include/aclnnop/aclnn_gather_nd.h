#pragma once
#include "aclnn_util.h"

// The slices of self at the coordinates that lie along the last axis of indices. With negativeIndexSupport, a negative
// one counts from the end.
ACLNN_PAIR(nn, aclnnGatherNd, const aclTensor* self, const aclTensor* indices, bool negativeIndexSupport,
           aclTensor* out);
