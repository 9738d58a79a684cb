#pragma once
#include "aclnn_util.h"

// The element along dim that is number k, from 1, in rising order, and its place.
ACLNN_PAIR(nn, aclnnKthvalue, const aclTensor* self, int64_t k, int64_t dim, bool keepdim, aclTensor* valuesOut,
           aclTensor* indicesOut);
