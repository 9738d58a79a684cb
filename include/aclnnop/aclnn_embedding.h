#pragma once
#include "aclnn_util.h"

// The row of weight for each index.
ACLNN_PAIR(nn, aclnnEmbedding, const aclTensor* weight, const aclTensor* indices, const aclTensor* out);
