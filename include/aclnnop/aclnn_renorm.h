#pragma once
#include "aclnn_util.h"

// out = self, with each slice along dim scaled down to a norm of order p of at most maxNorm.
ACLNN_PAIR(nn, aclnnRenorm, const aclTensor* self, const aclScalar* p, int64_t dim, const aclScalar* maxNorm,
           aclTensor* out);
ACLNN_PAIR(nn, aclnnInplaceRenorm, aclTensor* selfRef, const aclScalar* p, int64_t dim, const aclScalar* maxNorm);
