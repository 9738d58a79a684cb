#pragma once
#include "aclnn_util.h"

// As GroupedMatmulV4, with a list of ends, and with no perTokenScale or activation.
ACLNN_PAIR(transformer, aclnnGroupedMatmulV3, const aclTensorList* x, const aclTensorList* weight,
           const aclTensorList* biasOptional, const aclTensorList* scaleOptional, const aclTensorList* offsetOptional,
           const aclTensorList* antiquantScaleOptional, const aclTensorList* antiquantOffsetOptional,
           const aclTensor* groupListOptional, int64_t splitItem, int64_t groupType, const aclTensorList* y);
