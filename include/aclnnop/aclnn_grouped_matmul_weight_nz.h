#pragma once
#include "aclnn_util.h"

// As GroupedMatmulV5, for weights that are labelled FRACTAL_NZ. Where scales are for parts of the depth, quantGroupSize
// must be 0 or their length.
ACLNN_PAIR(transformer, aclnnGroupedMatmulWeightNz, const aclTensorList* x, const aclTensorList* weight,
           const aclTensorList* biasOptional, const aclTensorList* scaleOptional, const aclTensorList* offsetOptional,
           const aclTensorList* antiquantScaleOptional, const aclTensorList* antiquantOffsetOptional,
           const aclTensorList* perTokenScaleOptional, const aclTensor* groupListOptional,
           const aclTensorList* activationInputOptional, const aclTensorList* activationQuantScaleOptional,
           const aclTensorList* activationQuantOffsetOptional, int64_t splitItem, int64_t groupType,
           int64_t groupListType, int64_t actType, aclIntArray* tuningConfigOptional, int64_t quantGroupSize,
           aclTensorList* out, aclTensorList* activationFeatureOutOptional, aclTensorList* dynQuantScaleOutOptional);
