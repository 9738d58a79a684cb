#pragma once
#include "aclnn_util.h"

// As GroupedMatmulV4. tuningConfig is a hint about speed, and changes no result.
ACLNN_PAIR(transformer, aclnnGroupedMatmulV5, const aclTensorList* x, const aclTensorList* weight,
           const aclTensorList* biasOptional, const aclTensorList* scaleOptional, const aclTensorList* offsetOptional,
           const aclTensorList* antiquantScaleOptional, const aclTensorList* antiquantOffsetOptional,
           const aclTensorList* perTokenScaleOptional, const aclTensor* groupListOptional,
           const aclTensorList* activationInputOptional, const aclTensorList* activationQuantScaleOptional,
           const aclTensorList* activationQuantOffsetOptional, int64_t splitItem, int64_t groupType,
           int64_t groupListType, int64_t actType, aclIntArray* tuningConfigOptional, aclTensorList* out,
           aclTensorList* activationFeatureOutOptional, aclTensorList* dynQuantScaleOutOptional);
