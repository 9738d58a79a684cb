#pragma once
#include "aclnn_util.h"

// Each row of logits, with -inf for those below its k-th greatest, and then for the least likely whose probabilities
// sum to at most 1 - p. The greatest always stays. p and k have an element for each row, and either may be null.
ACLNN_PAIR(nn, aclnnApplyTopKTopP, const aclTensor* logits, const aclTensor* p, const aclTensor* k, aclTensor* out);
