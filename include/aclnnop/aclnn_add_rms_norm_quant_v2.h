#pragma once
#include "aclnn_util.h"

// aclnnAddRmsNormQuant, with beta added to y. rmsNormOut may be null, and gets y without beta.
ACLNN_PAIR(nn, aclnnAddRmsNormQuantV2, const aclTensor* x1, const aclTensor* x2, const aclTensor* gamma,
           const aclTensor* scales1, const aclTensor* scales2Optional, const aclTensor* zeroPoints1Optional,
           const aclTensor* zeroPoints2Optional, const aclTensor* betaOptional, int64_t axis, double epsilon,
           bool divMode, aclTensor* y1Out, aclTensor* y2Out, aclTensor* xOut, aclTensor* rmsNormOut);
