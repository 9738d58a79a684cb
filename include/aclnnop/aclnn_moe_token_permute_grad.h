#pragma once
#include "aclnn_util.h"

// out[t] = the sum over j < numTopk of permutedOutputGrad[sortedIndices[t * numTopk + j]].
ACLNN_PAIR(transformer, aclnnMoeTokenPermuteGrad, const aclTensor* permutedOutputGrad, const aclTensor* sortedIndices,
           int64_t numTopk, bool paddedMode, aclTensor* out);
