#pragma once
#include "aclnn_util.h"

// Averages over bins that divide each image into outputSize parts.
ACLNN_PAIR(nn, aclnnAdaptiveAvgPool3d, const aclTensor* self, const aclIntArray* outputSize, aclTensor* out);
