#pragma once
#include "aclnn_util.h"

// The sampling grid of the affine maps theta, for images of shape size.
ACLNN_PAIR(math, aclnnAffineGrid, const aclTensor* theta, const aclIntArray* size, bool alignCorners, aclTensor* out);
