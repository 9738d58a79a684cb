#pragma once
#include "aclnn_util.h"

// Takes x * weightScale * activationScale + bias, where an I32 bias is added first, and y = silu(a) * b of its halves;
// a is the left one if activateLeft. The static mode gives the codes of y / quantScale + quantOffset, and the dynamic
// one aclnnDynamicQuant of y * quantScale. groupIndex counts the rows of each group, which has its own scales. Later
// rows get zeros.
ACLNN_PAIR(nn, aclnnDequantSwigluQuant, const aclTensor* x, const aclTensor* weightScaleOptional,
           const aclTensor* activationScaleOptional, const aclTensor* biasOptional, const aclTensor* quantScaleOptional,
           const aclTensor* quantOffsetOptional, const aclTensor* groupIndexOptional, bool activateLeft,
           char* quantModeOptional, const aclTensor* yOut, const aclTensor* scaleOut);
