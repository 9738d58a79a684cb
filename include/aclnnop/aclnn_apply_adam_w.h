#pragma once
#include "aclnn_util.h"

// One step of AdamW. The powers are those of the step before; with amsgrad, the step uses the greater of the new
// vRef and maxGradNormOptional, which is otherwise only checked.
ACLNN_PAIR(nn, aclnnApplyAdamW, aclTensor* varRef, aclTensor* mRef, aclTensor* vRef, const aclTensor* beta1Power,
           const aclTensor* beta2Power, const aclTensor* lr, const aclTensor* weightDecay, const aclTensor* beta1,
           const aclTensor* beta2, const aclTensor* eps, const aclTensor* grad, const aclTensor* maxGradNormOptional,
           bool amsgrad, bool maximize);
