#pragma once
#include "aclnn_util.h"

// aclnnRmsNormGrad, where dxOut holds the codes of dx / scalesX + offsetX, or without divMode of dx * scalesX +
// offsetX.
ACLNN_PAIR(nn, aclnnRmsNormGradQuant, const aclTensor* dy, const aclTensor* x, const aclTensor* rstd,
           const aclTensor* gamma, const aclTensor* scalesX, const aclTensor* offsetXOptional, const char* quantMode,
           bool divMode, aclTensor* dxOut, aclTensor* dgammaOut);
