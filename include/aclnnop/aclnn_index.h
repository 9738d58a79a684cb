#pragma once
#include "aclnn_util.h"

// self[indices], as in NumPy. A member is an index, a BOOL mask, or of shape [0] to take a whole axis.
ACLNN_PAIR(nn, aclnnIndex, const aclTensor* self, const aclTensorList* indices, aclTensor* out);
