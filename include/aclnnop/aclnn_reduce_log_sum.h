#pragma once
#include "aclnn_util.h"

// reduce = log(sum of data over axes). With noopWithEmptyAxes and no axes, it is data itself.
ACLNN_PAIR(math, aclnnReduceLogSum, const aclTensor* data, const aclIntArray* axes, bool keepDims,
           bool noopWithEmptyAxes, aclTensor* reduce);
