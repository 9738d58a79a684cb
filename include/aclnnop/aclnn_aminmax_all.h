#pragma once
#include "aclnn_util.h"

// The least and the greatest element of self.
ACLNN_PAIR(math, aclnnAminmaxAll, const aclTensor* self, aclTensor* minOut, aclTensor* maxOut);
