#pragma once
#include "aclnn_util.h"

// out = the product of all of self, converted to dtype.
ACLNN_PAIR(math, aclnnProd, const aclTensor* self, const aclDataType dtype, aclTensor* out);

// out = the product along dim of self, converted to dtype.
ACLNN_PAIR(math, aclnnProdDim, const aclTensor* self, int64_t dim, bool keepDim, const aclDataType dtype,
           aclTensor* out);
