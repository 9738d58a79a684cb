#pragma once
#include "aclnn_util.h"

// One step of Adam: var -= lr * sqrt(1 - beta2Power) / (1 - beta1Power) * m / (sqrt(v) + epsilon), with the new
// moments. With useNesterov, m there is beta1 * m + (1 - beta1) * grad. useLocking changes nothing, since a stream runs
// one step at a time.
ACLNN_PAIR(nn, aclnnApplyAdam, aclTensor* varRef, aclTensor* mRef, aclTensor* vRef, const aclTensor* beta1Power,
           const aclTensor* beta2Power, const aclTensor* lr, const aclTensor* beta1, const aclTensor* beta2,
           const aclTensor* epsilon, const aclTensor* grad, bool useLocking, bool useNesterov);
