#pragma once
#include "aclnn_util.h"

// Resizes images by antialiased linear interpolation. A scale that is not positive follows from the extents.
ACLNN_PAIR(cv, aclnnUpsampleBilinear2dAA, const aclTensor* input, const aclIntArray* outputSize, bool alignCorners,
           double scalesH, double scalesW, aclTensor* out);
