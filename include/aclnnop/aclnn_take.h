#pragma once
#include "aclnn_util.h"

// The elements at the row-major places in index. A negative index counts from the end.
ACLNN_PAIR(nn, aclnnTake, const aclTensor* self, const aclTensor* index, aclTensor* out);
