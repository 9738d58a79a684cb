#pragma once
#include "aclnn_util.h"

// Copies MX weights and their terms, since blocked formats are only labels here.
ACLNN_PAIR(math, aclnnWeightQuantPreprocess, const aclTensor* weight, const aclTensor* weightScale,
           const aclTensor* weightOffsetOptional, const aclTensor* biasOptional, const aclDataType xDtype,
           const aclDataType xScaleDtype, const int64_t kGroupSize, aclTensor* outWeight, aclTensor* outWeightScale,
           aclTensor* outWeightOffsetOptional, aclTensor* outBiasOptional);
