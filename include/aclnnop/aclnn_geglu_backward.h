#pragma once
#include "aclnn_util.h"

// The gradient of aclnnGeGlu, whose outGelu is gelu here.
ACLNN_PAIR(nn, aclnnGeGluBackward, const aclTensor* gradOutput, const aclTensor* self, const aclTensor* gelu,
           int64_t dim, int64_t approximate, aclTensor* gradInput);

// The gradient of aclnnGeGluV3, whose outGelu is gelu here.
ACLNN_PAIR(nn, aclnnGeGluV3Backward, const aclTensor* gradOutput, const aclTensor* self, const aclTensor* gelu,
           int64_t dim, int64_t approximate, bool activateLeft, aclTensor* gradInput);
