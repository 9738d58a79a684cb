#pragma once
#include "aclnn_util.h"

// Normalises each channel of each image, and then applies gamma and beta.
ACLNN_PAIR(nn, aclnnInstanceNorm, const aclTensor* x, const aclTensor* gamma, const aclTensor* beta,
           const char* dataFormat, double eps, aclTensor* y, aclTensor* mean, aclTensor* variance);
