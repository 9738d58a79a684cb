#pragma once
#include "aclnn_util.h"

// The gradient of aclnnKlDiv for its target.
ACLNN_PAIR(nn, aclnnKlDivTargetBackward, const aclTensor* gradOutput, const aclTensor* self, const aclTensor* target,
           int64_t reduction, bool logTarget, aclTensor* gradTarget);
