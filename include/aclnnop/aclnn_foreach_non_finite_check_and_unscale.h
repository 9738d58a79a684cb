#pragma once
#include "aclnn_util.h"

// Multiplies each gradient by invScale, and sets foundInf to 1 if any of them held an infinity or a NaN.
ACLNN_PAIR(nn, aclnnForeachNonFiniteCheckAndUnscale, const aclTensorList* scaledGrads, const aclTensor* foundInf,
           const aclTensor* invScale);
