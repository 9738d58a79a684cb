#pragma once
#include "aclnn_util.h"

// As aclnnMoeFinalizeRoutingV2, but without scales each token has k choices. Zero, copy and constant experts are left
// out.
ACLNN_PAIR(transformer, aclnnMoeFinalizeRoutingV4, const aclTensor* expandedX, const aclTensor* expandedRowIdx,
           const aclTensor* x1Optional, const aclTensor* x2Optional, const aclTensor* biasOptional,
           const aclTensor* scalesOptional, const aclTensor* expertIdxOptional, const aclTensor* xOptional,
           const aclTensor* alpha1Optional, const aclTensor* alpha2Optional, const aclTensor* vOptional,
           int64_t dropPadMode, const aclIntArray* zeroExpertRangeOptional, const aclIntArray* copyExpertRangeOptional,
           const aclIntArray* constantExpertRangeOptional, int64_t k, const aclTensor* out);
