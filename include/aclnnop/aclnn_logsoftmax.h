#pragma once
#include "aclnn_util.h"

// out = self - log(sum of exp(self) along dim). A line that is all -inf gives NaN.
ACLNN_PAIR(nn, aclnnLogSoftmax, const aclTensor* self, int64_t dim, aclTensor* out);
