#pragma once
#include "aclnn_util.h"

// A loss scale shrinks after an overflow, and grows after growthInterval steps in a row without one.
ACLNN_PAIR(math, aclnnAmpUpdateScale, const aclTensor* currentScale, const aclTensor* growthTracker,
           const aclTensor* foundInf, double growthFactor, double backoffFactor, int64_t growthInterval,
           const aclTensor* updatedScale, const aclTensor* updatedGrowthTracker);
