#pragma once
#include "aclnn_util.h"

// The static mode gives the codes of gelu(self) * inputScale + inputOffset. The dynamic one has no offset, and is
// aclnnDynamicQuant of that product.
ACLNN_PAIR(nn, aclnnGeluQuant, const aclTensor* self, const aclTensor* inputScaleOptional,
           const aclTensor* inputOffsetOptional, const char* approximate, const char* quantMode, const char* roundMode,
           int64_t dstType, const aclTensor* y, const aclTensor* outScaleOptional);
