#pragma once
#include "aclnn_util.h"

// As aclnnGroupedMatmulSwigluQuant. weightScale is for columns (dequantMode 0), for parts of the depth too (1), or MX
// (2). The product is rounded to dequantDtype, and the SwiGLU multiplied by each group's smoothScale. quantMode 2 gives
// MX codes. weightAssistMatrix is the bias that INT8 times 4-bit weights needs.
ACLNN_PAIR(transformer, aclnnGroupedMatmulSwigluQuantV2, const aclTensor* x, const aclTensorList* weight,
           const aclTensorList* weightScale, const aclTensorList* weightAssistMatrix, const aclTensor* bias,
           const aclTensor* xScale, const aclTensor* smoothScale, const aclTensor* groupList, int64_t dequantMode,
           int64_t dequantDtype, int64_t quantMode, int64_t groupListType, const aclIntArray* tuningConfigOptional,
           aclTensor* output, aclTensor* outputScale);
