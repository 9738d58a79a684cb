#pragma once
#include "aclnn_util.h"

// out = whether element is among testElements, or with invert, is not. assumeUnique cannot change the result.
ACLNN_PAIR(math, aclnnIsInScalarTensor, const aclScalar* element, const aclTensor* testElements, bool assumeUnique,
           bool invert, aclTensor* out);
