#pragma once
#include "aclnn_util.h"

// The name that vLLM-Ascend gives aclnnApplyTopKTopP.
ACLNN_PAIR(nn, aclnnApplyTopKTopPCustom, const aclTensor* logits, const aclTensor* p, const aclTensor* k,
           aclTensor* out);
