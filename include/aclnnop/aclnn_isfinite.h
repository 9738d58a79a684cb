#pragma once
#include "aclnn_util.h"

// out = whether self is neither infinite nor NaN.
ACLNN_PAIR(math, aclnnIsFinite, const aclTensor* self, aclTensor* out);
