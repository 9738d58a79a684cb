#pragma once
#include "aclnn_util.h"

// out = log(|gamma(self)|).
ACLNN_PAIR(math, aclnnLgamma, const aclTensor* self, aclTensor* out);
