#pragma once
#include "aclnn_util.h"

// Each rank computes x1 x2 + bias. output has this rank's share of the columns of each result, one below the other.
ACLNN_PAIR(transformer, aclnnMatmulAlltoAll, const aclTensor* x1, const aclTensor* x2, const aclTensor* biasOptional,
           const aclIntArray* alltoAllAxesOptional, const char* group, bool transposeX1, bool transposeX2,
           const aclTensor* output);
