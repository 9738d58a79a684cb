#pragma once
#include "aclnn_util.h"

// Resizes images by cubic interpolation. A scale that is not positive follows from the extents.
ACLNN_PAIR(cv, aclnnUpsampleBicubic2d, const aclTensor* self, const aclIntArray* outputSize, const bool alignCorners,
           const double scalesH, const double scalesW, aclTensor* out);
