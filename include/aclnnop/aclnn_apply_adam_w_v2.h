#pragma once
#include "aclnn_util.h"

// One step of AdamW. With amsgrad, maxGradNormOptionalRef keeps the greatest vRef so far; without, it is only checked.
// step counts the earlier steps. That is the count that torch_npu sends; the vendor's page counts this step too.
ACLNN_PAIR(nn, aclnnApplyAdamWV2, aclTensor* varRef, aclTensor* mRef, aclTensor* vRef,
           aclTensor* maxGradNormOptionalRef, const aclTensor* grad, const aclTensor* step, float lr, float beta1,
           float beta2, float weightDecay, float eps, bool amsgrad, bool maximize);
