#pragma once
#include "aclnn_util.h"

// Normalises each sample's groups of channels, and then applies gamma and beta to each channel.
ACLNN_PAIR(nn, aclnnGroupNorm, const aclTensor* self, const aclTensor* gamma, const aclTensor* beta, int64_t N,
           int64_t C, int64_t HxW, int64_t group, double eps, aclTensor* out, aclTensor* meanOut, aclTensor* rstdOut);
