#pragma once
#include "aclnn_util.h"

// out = the least of the tensors at each position.
ACLNN_PAIR(math, aclnnMinN, const aclTensorList* tensors, aclTensor* out);
