#pragma once
#include "aclnn_util.h"

// The sum of a matrix's main diagonal.
ACLNN_PAIR(math, aclnnTrace, const aclTensor* self, aclTensor* out);
