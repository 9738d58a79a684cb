#pragma once
#include "aclnn_util.h"

// The gradient of aclnnElu, from its input or, with isResult, from its result.
ACLNN_PAIR(nn, aclnnEluBackward, const aclTensor* gradOutput, const aclScalar* alpha, const aclScalar* scale,
           const aclScalar* inputScale, bool isResult, const aclTensor* selfOrResult, aclTensor* gradInput);
