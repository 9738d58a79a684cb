#pragma once
#include "aclnn_util.h"

// out = self * (1 + tanh(sqrt(2 / pi) * (self + 0.044715 * self^3))) / 2. aclnnGeluV2 has the form with erf. Within 4
// ulps; for a negative input, of the result or of 1/4.
ACLNN_PAIR(nn, aclnnGelu, const aclTensor* self, aclTensor* out);
