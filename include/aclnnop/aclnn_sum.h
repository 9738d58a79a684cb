#pragma once
#include "aclnn_util.h"

// out = the sum of the tensors, broadcast. They are added in order.
ACLNN_PAIR(math, aclnnSum, const aclTensorList* tensors, aclTensor* out);
