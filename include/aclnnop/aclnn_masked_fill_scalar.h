#pragma once
#include "aclnn_util.h"

// Writes value to selfRef wherever mask, broadcast to it, is true.
ACLNN_PAIR(math, aclnnInplaceMaskedFillScalar, aclTensor* selfRef, const aclTensor* mask, const aclScalar* value);
