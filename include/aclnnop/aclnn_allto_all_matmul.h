#pragma once
#include "aclnn_util.h"

// alltoAllOut has this rank's share of the rows of every rank's x1, side by side, and output = alltoAllOut x2 + bias.
ACLNN_PAIR(transformer, aclnnAlltoAllMatmul, const aclTensor* x1, const aclTensor* x2, const aclTensor* biasOptional,
           const aclIntArray* alltoAllAxesOptional, const char* group, bool transposeX1, bool transposeX2,
           const aclTensor* output, const aclTensor* alltoAllOutOptional);
