#pragma once
#include "aclnn_util.h"

// Moves elements shifts[i] places along axis dims[i], wrapping around. With no dims, x rolls as if flattened.
ACLNN_PAIR(math, aclnnRoll, const aclTensor* x, const aclIntArray* shifts, const aclIntArray* dims, aclTensor* out);
