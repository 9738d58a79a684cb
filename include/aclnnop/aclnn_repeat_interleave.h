#pragma once
#include "aclnn_util.h"

// Repeats each element of the flattened self, or each slice along dim, in place. `repeats` is one count for all,
// or one for each; outputSize is their total.
ACLNN_PAIR(nn, aclnnRepeatInterleave, const aclTensor* self, const aclTensor* repeats, int64_t outputSize,
           aclTensor* out);
ACLNN_PAIR(nn, aclnnRepeatInterleaveInt, const aclTensor* self, int64_t repeats, int64_t outputSize, aclTensor* out);
ACLNN_PAIR(nn, aclnnRepeatInterleaveIntWithDim, const aclTensor* self, int64_t repeats, int64_t dim, int64_t outputSize,
           aclTensor* out);
ACLNN_PAIR(nn, aclnnRepeatInterleaveWithDim, const aclTensor* self, const aclTensor* repeats, int64_t dim,
           int64_t outputSize, aclTensor* out);

// out holds each number i repeats[i] times.
ACLNN_PAIR(nn, aclnnRepeatInterleaveTensor, const aclTensor* repeats, int64_t outputSize, aclTensor* out);
