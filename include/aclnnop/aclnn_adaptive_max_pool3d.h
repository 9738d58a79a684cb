#pragma once
#include "aclnn_util.h"

// The greatest element of each of outputSize bins, and its row-major place in its image.
ACLNN_PAIR(nn, aclnnAdaptiveMaxPool3d, const aclTensor* self, const aclIntArray* outputSize, aclTensor* outputOut,
           aclTensor* indicesOut);
