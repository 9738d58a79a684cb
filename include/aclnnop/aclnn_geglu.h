#pragma once
#include "aclnn_util.h"

// With a and b the halves of self along dim, outGelu = gelu(b) and out = a * outGelu. approximate is as in aclnnGeluV2.
ACLNN_PAIR(nn, aclnnGeGlu, const aclTensor* self, int64_t dim, int64_t approximate, aclTensor* out, aclTensor* outGelu);

// As aclnnGeGlu, but with activateLeft the halves change places.
ACLNN_PAIR(nn, aclnnGeGluV3, const aclTensor* self, int64_t dim, int64_t approximate, bool activateLeft, aclTensor* out,
           aclTensor* outGelu);
