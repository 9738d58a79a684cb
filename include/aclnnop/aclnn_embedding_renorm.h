#pragma once
#include "aclnn_util.h"

// Scales each named row whose norm of order normType exceeds maxNorm down to that. A negative index counts from the
// end.
ACLNN_PAIR(nn, aclnnEmbeddingRenorm, aclTensor* selfRef, const aclTensor* indices, double maxNorm, double normType);
