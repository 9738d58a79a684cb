#pragma once
#include "aclnn_util.h"

// One step of SGD for each parameter. With gradScaleOptional, the gradients are first divided by it in place.
// With no momentum buffers, momentum must be 0; dampening, nesterov and isFirstStep then change nothing, as in PyTorch.
ACLNN_PAIR(nn, aclnnFusedSgd, const aclTensorList* paramsRef, const aclTensorList* gradsRef,
           const aclTensorList* momentumBufferListOptionalRef, const aclTensor* gradScaleOptional, float weightDecay,
           float momentum, float lr, float dampening, bool nesterov, bool maximize, bool isFirstStep);
