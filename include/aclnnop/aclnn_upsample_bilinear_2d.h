#pragma once
#include "aclnn_util.h"

// Resizes images by linear interpolation. A scale that is not positive follows from the extents.
ACLNN_PAIR(cv, aclnnUpsampleBilinear2d, const aclTensor* self, const aclIntArray* outputSize, const bool alignCorners,
           const double scalesH, const double scalesW, aclTensor* out);
