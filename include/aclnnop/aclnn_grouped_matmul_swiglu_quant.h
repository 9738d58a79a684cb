#pragma once
#include "aclnn_util.h"

// aclnnDynamicQuant of silu(a) * b, for the left and right halves of aclnnGroupedMatmulV4's rows. groupList has the
// ends of the groups, and later rows get zeros, as does outputOffset. A weight of rank 5 is read as blocks of [groups,
// N / c, K / 16, 16, c].
ACLNN_PAIR(transformer, aclnnGroupedMatmulSwigluQuant, const aclTensor* x, const aclTensor* weight,
           const aclTensor* bias, const aclTensor* offset, const aclTensor* weightScale, const aclTensor* xScale,
           const aclTensor* groupList, aclTensor* output, aclTensor* outputScale, aclTensor* outputOffset);
