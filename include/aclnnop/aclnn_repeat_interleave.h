#pragma once
#include "aclnn_util.h"

// Repeats each element of the flattened self. repeats has one count for all, or one for each. A negative one, or a
// total other than outputSize, is a fault.
ACLNN_PAIR(nn, aclnnRepeatInterleave, const aclTensor* self, const aclTensor* repeats, int64_t outputSize,
           aclTensor* out);

// Repeats each element of the flattened self. outputSize must be the total.
ACLNN_PAIR(nn, aclnnRepeatInterleaveInt, const aclTensor* self, int64_t repeats, int64_t outputSize, aclTensor* out);

// Repeats each slice of self along dim. outputSize must be the total.
ACLNN_PAIR(nn, aclnnRepeatInterleaveIntWithDim, const aclTensor* self, int64_t repeats, int64_t dim, int64_t outputSize,
           aclTensor* out);

// As aclnnRepeatInterleave, for the slices of self along dim.
ACLNN_PAIR(nn, aclnnRepeatInterleaveWithDim, const aclTensor* self, const aclTensor* repeats, int64_t dim,
           int64_t outputSize, aclTensor* out);

// out holds each number i repeats[i] times. A negative count, or a total other than outputSize, is a fault.
ACLNN_PAIR(nn, aclnnRepeatInterleaveTensor, const aclTensor* repeats, int64_t outputSize, aclTensor* out);
