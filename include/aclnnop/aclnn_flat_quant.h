#pragma once
#include "aclnn_util.h"

// Quantises kroneckerP1 x[k] kroneckerP2 for each k, with both products rounded to the dtype of x. Integers get the
// scale peak / (7 * clipRatio), as in op-plugin's test. 4-bit floats are [K, M * N], as from aclnnDynamicMxQuant with
// scaleAlg 0.
ACLNN_PAIR(nn, aclnnFlatQuant, const aclTensor* x, const aclTensor* kroneckerP1, const aclTensor* kroneckerP2,
           double clipRatio, aclTensor* out, aclTensor* quantScale);
