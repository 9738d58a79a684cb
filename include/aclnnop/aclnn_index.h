#pragma once
#include "aclnn_util.h"

// self[indices], as in NumPy. A member is an index, which counts from the end if negative, or a BOOL mask. One of shape
// [0] takes a whole axis, unless it is the last and can be an index.
ACLNN_PAIR(nn, aclnnIndex, const aclTensor* self, const aclTensorList* indices, aclTensor* out);
