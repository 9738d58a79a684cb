#pragma once
#include "aclnn_util.h"

// Pads the last three axes with the elements at the other end. Each count is from 0 to the extent. `padding` holds
// pairs (before, after), the last axis first.
ACLNN_PAIR(math, aclnnCircularPad3d, const aclTensor* self, const aclIntArray* padding, aclTensor* out);
