#pragma once
#include "aclnn_util.h"

// aclnnAlltoAllMatmul with a commMode.
ACLNN_PAIR(transformer, aclnnAlltoAllMatmulV2, const aclTensor* x1, const aclTensor* x2, const aclTensor* biasOptional,
           const aclIntArray* alltoAllAxesOptional, const char* group, const char* commMode, bool transposeX1,
           bool transposeX2, const aclTensor* output, const aclTensor* alltoAllOutOptional);
