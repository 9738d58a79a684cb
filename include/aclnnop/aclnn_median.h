#pragma once
#include "aclnn_util.h"

// The middle element of self, or the lower of two; NaN if there is one.
ACLNN_PAIR(nn, aclnnMedian, const aclTensor* self, aclTensor* valuesOut);

// The same along dim, with its place.
ACLNN_PAIR(nn, aclnnMedianDim, const aclTensor* self, int64_t dim, bool keepDim, aclTensor* valuesOut,
           aclTensor* indicesOut);

// The middle element among those that are not NaN.
ACLNN_PAIR(nn, aclnnNanMedian, const aclTensor* self, aclTensor* out);

// The same along dim, with its place.
ACLNN_PAIR(nn, aclnnNanMedianDim, const aclTensor* self, int64_t dim, bool keepDim, aclTensor* valuesOut,
           aclTensor* indicesOut);
