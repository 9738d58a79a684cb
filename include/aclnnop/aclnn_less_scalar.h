#pragma once
#include "aclnn_util.h"

// out = (self <= other), despite its name: torch_npu, its only caller, asks it whether other >= self.
ACLNN_PAIR(math, aclnnLessScalar, const aclTensor* self, const aclScalar* other, aclTensor* out);
