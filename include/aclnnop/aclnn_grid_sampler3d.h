#pragma once
#include "aclnn_util.h"

// Reads input at the points of grid. interpolationMode: 0 linear, 1 nearest, 2 cubic. paddingMode: 0 zeros, 1 border,
// 2 reflection.
ACLNN_PAIR(cv, aclnnGridSampler3D, const aclTensor* input, const aclTensor* grid, int64_t interpolationMode,
           int64_t paddingMode, bool alignCorners, aclTensor* out);
