#pragma once
#include "aclnn_util.h"

// gradOutput times scale where the mask's bit is 1, and else 0.
ACLNN_PAIR(math, aclnnDropoutBackward, const aclTensor* gradOutput, const aclTensor* mask, double scale,
           aclTensor* out);
