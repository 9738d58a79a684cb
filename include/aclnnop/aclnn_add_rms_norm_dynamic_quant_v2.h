#pragma once
#include "aclnn_util.h"

// xOut = x1 + x2, and y is aclnnRmsNorm of that sum, plus beta. y1Out and scale1Out are aclnnDynamicQuant of y and
// smoothScale1, and the second pair likewise. outputMask tells which pairs are written; without it, the first is, and
// the second if it has smoothing scales.
ACLNN_PAIR(nn, aclnnAddRmsNormDynamicQuantV2, const aclTensor* x1, const aclTensor* x2, const aclTensor* gamma,
           const aclTensor* smoothScale1Optional, const aclTensor* smoothScale2Optional, const aclTensor* betaOptional,
           double epsilon, const aclBoolArray* outputMask, aclTensor* y1Out, aclTensor* y2Out, aclTensor* xOut,
           aclTensor* scale1Out, aclTensor* scale2Out);
