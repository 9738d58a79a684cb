#pragma once
#include "aclnn_util.h"

// out = the greatest of the tensors at each position.
ACLNN_PAIR(math, aclnnMaxN, const aclTensorList* tensors, aclTensor* out);
