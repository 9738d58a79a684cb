#pragma once
#include "aclnn_util.h"

// out[i] = x[i] weight[i] + bias[i] for each group i. groupType 0 cuts the rows of x, 2 cuts the depth into a result of
// [groups, M, N], and -1 takes the members of x as they are. splitItem 2 or 3 joins the results. groupList holds ends
// (groupListType 0), sizes (1), or pairs of a weight's number and a size (2). Rows after the last group give zeros.
// Quantised sides are scaled as in QuantMatmulV5, and weights alone as in WeightQuantBatchMatmulV2. actType is 1 for
// ReLU, 2 for GELU with tanh, 4 for fast GELU and 5 for SiLU. INT8 times 4-bit weights is ((x - 8) weight + bias) *
// perTokenScale, as on a chip. A 910B takes only op-plugin's combinations of dtypes, inner axes of up to 65,535, and a
// transposed x only with groupType 2. Scales of floating codes may be MX or for blocks of 128, which with groupType 2
// are arranged as the grouped quantisers give them.
ACLNN_PAIR(transformer, aclnnGroupedMatmulV4, const aclTensorList* x, const aclTensorList* weight,
           const aclTensorList* biasOptional, const aclTensorList* scaleOptional, const aclTensorList* offsetOptional,
           const aclTensorList* antiquantScaleOptional, const aclTensorList* antiquantOffsetOptional,
           const aclTensorList* perTokenScaleOptional, const aclTensor* groupListOptional,
           const aclTensorList* activationInputOptional, const aclTensorList* activationQuantScaleOptional,
           const aclTensorList* activationQuantOffsetOptional, int64_t splitItem, int64_t groupType,
           int64_t groupListType, int64_t actType, aclTensorList* out, aclTensorList* activationFeatureOutOptional,
           aclTensorList* dynQuantScaleOutOptional);
