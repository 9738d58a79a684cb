#pragma once
#include "aclnn_util.h"

// One step of PyTorch's Adam for each parameter, where stateSteps counts the earlier steps. With gradScaleOptional, the
// gradients are first divided by it in place. If foundInfOptional is 1, nothing changes. Only amsgrad needs
// maxExpAvgSqsRef.
ACLNN_PAIR(nn, aclnnFusedAdam, const aclTensorList* paramsRef, const aclTensorList* gradsRef,
           const aclTensorList* expAvgsRef, const aclTensorList* expAvgSqsRef, const aclTensorList* maxExpAvgSqsRef,
           const aclTensorList* stateSteps, const aclTensor* gradScaleOptional, const aclTensor* foundInfOptional,
           double lr, double beta1, double beta2, double weightDecay, double eps, bool amsgrad, bool maximize);
