#pragma once
#include "aclnn_util.h"

// Pads the last axis with the mirror image, less the edge itself. Each count is below the extent. `padding` holds pairs
// (before, after), the last axis first.
ACLNN_PAIR(math, aclnnReflectionPad1d, const aclTensor* self, const aclIntArray* padding, aclTensor* out);
