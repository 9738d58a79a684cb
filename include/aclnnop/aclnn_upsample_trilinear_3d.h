#pragma once
#include "aclnn_util.h"

// Resizes images by linear interpolation. A scale that is not positive follows from the extents.
ACLNN_PAIR(cv, aclnnUpsampleTrilinear3d, const aclTensor* self, const aclIntArray* outputSize, bool alignCorners,
           double scalesD, double scalesH, double scalesW, aclTensor* out);
