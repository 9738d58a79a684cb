#pragma once
#include "aclnn_util.h"

// The middle element of self, or the lower of two; NaN if there is one.
ACLNN_PAIR(nn, aclnnMedian, const aclTensor* self, aclTensor* valuesOut);

// The middle element along dim, or the lower of two, and its place; NaN if the line has one.
ACLNN_PAIR(nn, aclnnMedianDim, const aclTensor* self, int64_t dim, bool keepDim, aclTensor* valuesOut,
           aclTensor* indicesOut);

// The middle element among those that are not NaN, or the lower of two.
ACLNN_PAIR(nn, aclnnNanMedian, const aclTensor* self, aclTensor* out);

// The middle element along dim among those that are not NaN, or the lower of two, and its place.
ACLNN_PAIR(nn, aclnnNanMedianDim, const aclTensor* self, int64_t dim, bool keepDim, aclTensor* valuesOut,
           aclTensor* indicesOut);
