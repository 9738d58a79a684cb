#pragma once
#include "aclnn_util.h"

// out = self - log(sum of exp(self) along dim).
ACLNN_PAIR(nn, aclnnLogSoftmax, const aclTensor* self, int64_t dim, aclTensor* out);
