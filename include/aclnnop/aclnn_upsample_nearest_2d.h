#pragma once
#include "aclnn_util.h"

// Resizes images by repeating or dropping elements.
ACLNN_PAIR(cv, aclnnUpsampleNearest2d, const aclTensor* self, const aclIntArray* outputSize, aclTensor* out);
