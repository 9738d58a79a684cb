#pragma once
#include "aclnn_util.h"

// Resizes images by repeating or dropping elements. A scale that is not positive follows from the extents.
ACLNN_PAIR(cv, aclnnUpsampleNearest3d, const aclTensor* self, const aclIntArray* outputSize, double scalesD,
           double scalesH, double scalesW, aclTensor* out);
