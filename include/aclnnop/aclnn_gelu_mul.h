#pragma once
#include "aclnn_util.h"

// With a and b the halves of input along its last axis, out = gelu(a) * b. The form is "none", "tanh", or null for
// "none". A chip takes at most 200,000 rows.
ACLNN_PAIR(nn, aclnnGeluMul, const aclTensor* input, char* approximateOptional, const aclTensor* out);
