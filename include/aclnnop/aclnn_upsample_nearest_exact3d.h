#pragma once
#include "aclnn_util.h"

// Resizes images to the element nearest to each centre. A scale that is not positive follows from the extents.
ACLNN_PAIR(cv, aclnnUpsampleNearestExact3d, const aclTensor* self, const aclIntArray* outputSize, double scalesD,
           double scalesH, double scalesW, aclTensor* out);
