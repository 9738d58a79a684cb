#pragma once
#include "aclnn_util.h"

// The k greatest or least along dim, and their places. They are in order, whatever `sorted` says.
ACLNN_PAIR(nn, aclnnTopk, const aclTensor* self, int64_t k, int64_t dim, bool largest, bool sorted,
           aclTensor* valuesOut, aclTensor* indicesOut);
