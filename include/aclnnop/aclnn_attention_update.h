#pragma once
#include "aclnn_util.h"

// Joins the results of attention over several sets of keys: lseOut = log(sum of exp(lse[i])), and out = sum of
// localOut[i] * exp(lse[i] - lseOut). A part whose lse is infinite saw no key, and counts for nothing. lseOut is
// written if updateType is 1.
ACLNN_PAIR(transformer, aclnnAttentionUpdate, const aclTensorList* lse, const aclTensorList* localOut,
           int64_t updateType, aclTensor* out, aclTensor* lseOut);
