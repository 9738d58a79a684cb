#pragma once
#include "aclnn_util.h"

// Resizes images by linear interpolation. A scale that is not positive follows from the extents.
ACLNN_PAIR(cv, aclnnUpsampleLinear1d, const aclTensor* self, const aclIntArray* outputSize, const bool alignCorners,
           const double scale, aclTensor* out);
