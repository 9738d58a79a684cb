#pragma once
#include "aclnn_util.h"

// As GroupedMatmul, along the axis that groupType names.
ACLNN_PAIR(transformer, aclnnGroupedMatmulV2, const aclTensorList* x, const aclTensorList* weight,
           const aclTensorList* biasOptional, const aclTensorList* scaleOptional, const aclTensorList* offsetOptional,
           const aclTensorList* antiquantScaleOptional, const aclTensorList* antiquantOffsetOptional,
           const aclIntArray* groupListOptional, int64_t splitItem, int64_t groupType, const aclTensorList* y);
