#pragma once
#include "aclnn_util.h"

// reduce = log(sum of data over axes).
ACLNN_PAIR(math, aclnnReduceLogSum, const aclTensor* data, const aclIntArray* axes, bool keepDims,
           bool noopWithEmptyAxes, aclTensor* reduce);
