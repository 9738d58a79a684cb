#pragma once
#include "aclnn_util.h"

// Adds an axis of numClasses, which holds onValue at the place that self names and offValue elsewhere. A class that is
// out of range names no place.
ACLNN_PAIR(math, aclnnOneHot, const aclTensor* self, int numClasses, const aclTensor* onValue,
           const aclTensor* offValue, int64_t axis, aclTensor* out);
