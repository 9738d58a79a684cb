#pragma once
#include "aclnn_util.h"

// As aclnnElu with alpha 1.6733 and scale 1.0507, which keep a mean of 0 and a variance of 1.
ACLNN_PAIR(nn, aclnnSelu, const aclTensor* self, aclTensor* out);
ACLNN_PAIR(nn, aclnnInplaceSelu, aclTensor* selfRef);
