#pragma once
#include "aclnn_util.h"

// out = whether each element equals testElement, or with invert, does not. assumeUnique cannot change the result.
ACLNN_PAIR(math, aclnnIsInTensorScalar, const aclTensor* element, const aclScalar* testElement, bool assumeUnique,
           bool invert, aclTensor* out);
