#pragma once
#include "aclnn_util.h"

// gradY times its bit of the mask times scale.
ACLNN_PAIR(math, aclnnDropoutV3Grad, const aclTensor* gradY, const aclTensor* mask, double scale, aclTensor* gradX);
