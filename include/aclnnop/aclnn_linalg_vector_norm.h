#pragma once
#include "aclnn_util.h"

// out = the vector norm of order ord over dims.
ACLNN_PAIR(nn, aclnnLinalgVectorNorm, const aclTensor* self, const aclScalar* ord, const aclIntArray* dims,
           bool keepDims, const aclDataType dtype, aclTensor* out);
