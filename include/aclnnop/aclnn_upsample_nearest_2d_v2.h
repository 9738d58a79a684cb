#pragma once
#include "aclnn_util.h"

// Resizes images by repeating or dropping elements. A scale that is not positive follows from the extents.
ACLNN_PAIR(cv, aclnnUpsampleNearest2dV2, const aclTensor* self, const aclIntArray* outputSize, float scalesH,
           float scalesW, aclTensor* out);
