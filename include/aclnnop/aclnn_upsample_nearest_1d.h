#pragma once
#include "aclnn_util.h"

// Resizes images by repeating or dropping elements.
ACLNN_PAIR(cv, aclnnUpsampleNearest1d, const aclTensor* self, const aclIntArray* outputSize, aclTensor* out);
