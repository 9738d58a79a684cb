#pragma once
#include "aclnn_util.h"

// out = (x1 x2 + an INT32 bias) * x2Scale * x1Scale + any other bias + x2Offset. Sums of INT8 are exact, and an INT32
// out takes them unscaled. x2Scale is for all, for each column, or [groups, N] for groups of rows whose length is in
// the low 16 bits of groupSize. A FLOAT16 x2Offset of that shape is instead taken off the weights. INT8 times 4-bit
// weights is ((x1 - 8) x2 * x2Scale + yOffset) * x1Scale, as on a chip. Either scale may also be MX, or have a
// place for each block of its side. groupSize then has the blocks' rows from bit 32 and columns from bit 16, where 0
// means the quotient of the shapes or else 128, and yScale scales the columns. A 910B takes only op-plugin's
// combinations of dtypes, and inner axes of up to 65,535.
ACLNN_PAIR(nn, aclnnQuantMatmulV5, const aclTensor* x1, const aclTensor* x2, const aclTensor* x1Scale,
           const aclTensor* x2Scale, const aclTensor* yScale, const aclTensor* x1Offset, const aclTensor* x2Offset,
           const aclTensor* yOffset, const aclTensor* bias, bool transposeX1, bool transposeX2, int64_t groupSize,
           aclTensor* out);
