#pragma once
#include "aclnn_util.h"

// out = the vector norm of order pScalar over dim.
ACLNN_PAIR(nn, aclnnNorm, const aclTensor* self, const aclScalar* pScalar, const aclIntArray* dim, bool keepdim,
           aclTensor* out);
