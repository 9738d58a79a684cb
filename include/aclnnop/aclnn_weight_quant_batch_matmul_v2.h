#pragma once
#include "aclnn_util.h"

// y = x ((weight + antiquantOffset) * antiquantScale) + bias, in F32 or in fixed point, whereas a chip
// rounds each weight to 16 bits.
// There is one scale for all, for each column, or [groups, N] for each antiquantGroupSize rows, a multiple of 32. An
// I32 weight is [K, N / 8] or a transposed [K / 8, N]. With quantScale, y is INT8: that result * quantScale +
// quantOffset. Storage shapes are not examined. A 910B takes a packed antiquantScale only for an INT8 weight
// and up to 96 rows. Floating codes take no antiquantOffset, and may have an MX scale.
ACLNN_PAIR(nn, aclnnWeightQuantBatchMatmulV2, const aclTensor* x, const aclTensor* weight,
           const aclTensor* antiquantScale, const aclTensor* antiquantOffsetOptional,
           const aclTensor* quantScaleOptional, const aclTensor* quantOffsetOptional, const aclTensor* biasOptional,
           int antiquantGroupSize, const aclTensor* y);
