#pragma once
#include "aclnn_util.h"

// out[..., i, j] = the distance of order p between row i of x1 and row j of x2. A p of -1 means infinity. No
// compute_mode changes the result.
ACLNN_PAIR(math, aclnnCdist, const aclTensor* x1, const aclTensor* x2, float p, int64_t compute_mode, aclTensor* out);
