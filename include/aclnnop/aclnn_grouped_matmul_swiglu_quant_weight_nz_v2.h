#pragma once
#include "aclnn_util.h"

// As aclnnGroupedMatmulSwigluQuantV2, for weights that are labelled FRACTAL_NZ.
ACLNN_PAIR(transformer, aclnnGroupedMatmulSwigluQuantWeightNzV2, const aclTensor* x, const aclTensorList* weight,
           const aclTensorList* weightScale, const aclTensorList* weightAssistMatrix, const aclTensor* bias,
           const aclTensor* xScale, const aclTensor* smoothScale, const aclTensor* groupList, int64_t dequantMode,
           int64_t dequantDtype, int64_t quantMode, int64_t groupListType, const aclIntArray* tuningConfigOptional,
           aclTensor* output, aclTensor* outputScale);

// vLLM-Ascend's form of aclnnGroupedMatmulSwigluQuantWeightNzV2, with the limit of
// aclnnGroupedMatmulSwigluQuantWeightNZOfVllm.
ACLNN_PAIR(transformer, aclnnGroupedMatmulSwigluQuantWeightNzV2OfVllm, const aclTensor* x, const aclTensorList* weight,
           const aclTensorList* weightScale, const aclTensorList* weightAssistMatrix, const aclTensor* bias,
           const aclTensor* xScale, const aclTensor* smoothScale, const aclTensor* groupList, int64_t dequantMode,
           int64_t dequantDtype, int64_t quantMode, int64_t groupListType, const aclIntArray* tuningConfigOptional,
           double limit, aclTensor* output, aclTensor* outputScale);
