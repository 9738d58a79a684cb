#pragma once
#include "aclnn_util.h"

// The gradient of aclnnKlDiv.
ACLNN_PAIR(nn, aclnnKlDivBackward, const aclTensor* gradOutput, const aclTensor* self, const aclTensor* target,
           int64_t reduction, bool logTarget, aclTensor* out);
