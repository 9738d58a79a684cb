#pragma once
#include "aclnn_util.h"

// aclnnDequantSwigluQuant with the halves along activateDim. swigluMode 1 takes y from aclnnClippedSwiglu of
// neighbours, and 2 from that of the halves. The round modes rint and round both take ties to even.
ACLNN_PAIR(nn, aclnnDequantSwigluQuantV2, const aclTensor* x, const aclTensor* weightScaleOptional,
           const aclTensor* activationScaleOptional, const aclTensor* biasOptional, const aclTensor* quantScaleOptional,
           const aclTensor* quantOffsetOptional, const aclTensor* groupIndexOptional, bool activateLeft,
           char* quantModeOptional, int64_t dstType, char* roundModeOptional, int64_t activateDim, int64_t swigluMode,
           double clampLimit, double gluAlpha, double gluBias, const aclTensor* yOut, const aclTensor* scaleOut);

// vLLM-Ascend's form of aclnnDequantSwigluQuantV2. Its swigluMode 1 is that one's 2, and a clampLimit of 0 is none.
ACLNN_PAIR(nn, aclnnDequantSwigluQuantV2OfVllm, const aclTensor* x, const aclTensor* weightScaleOptional,
           const aclTensor* activationScaleOptional, const aclTensor* biasOptional, const aclTensor* quantScaleOptional,
           const aclTensor* quantOffsetOptional, const aclTensor* groupIndexOptional, bool activateLeft,
           char* quantModeOptional, int64_t dstType, char* roundModeOptional, int64_t activateDim, int64_t swigluMode,
           double clampLimit, double gluAlpha, double gluBias, const aclTensor* yOut, const aclTensor* scaleOut);
