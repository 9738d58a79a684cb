#pragma once
#include "aclnn_util.h"

// The k greatest or least along dim, in order, and their places.
ACLNN_PAIR(nn, aclnnTopk, const aclTensor* self, int64_t k, int64_t dim, bool largest, bool sorted,
           aclTensor* valuesOut, aclTensor* indicesOut);
