#pragma once
#include "aclnn_util.h"

// out = self > 0 ? self : weight * self, with one weight in all or one for each place on axis 1.
ACLNN_PAIR(nn, aclnnPrelu, const aclTensor* self, const aclTensor* weight, aclTensor* out);
