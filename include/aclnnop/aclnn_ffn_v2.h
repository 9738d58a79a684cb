#pragma once
#include "aclnn_util.h"

// y = activation(x weight1 + bias1) weight2 + bias2, with sums in F32 whatever innerPrecise says. With expertTokens
// (counts, or running totals if tokensIndexFlag), consecutive rows of x go to each expert, and all other inputs have a
// first axis of experts. A gated activation applies to the first half of the columns, which scales the second. Beside a
// floating x, an I8 weight stands for (weight + antiquantOffset) * antiquantScale, which a chip profile rounds as F16
// if the scale is. With an I8 x, each biased sum is multiplied by its deqScale, and the activation becomes I8 as
// round(a * scale + offset), each step in F16 if y is F16.
ACLNN_PAIR(transformer, aclnnFFNV2, const aclTensor* x, const aclTensor* weight1, const aclTensor* weight2,
           const aclIntArray* expertTokens, const aclTensor* bias1, const aclTensor* bias2, const aclTensor* scale,
           const aclTensor* offset, const aclTensor* deqScale1, const aclTensor* deqScale2,
           const aclTensor* antiquantScale1, const aclTensor* antiquantScale2, const aclTensor* antiquantOffset1,
           const aclTensor* antiquantOffset2, const char* activation, int64_t innerPrecise, bool tokensIndexFlag,
           const aclTensor* y);
