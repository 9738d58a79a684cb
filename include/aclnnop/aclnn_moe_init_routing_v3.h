#pragma once
#include "aclnn_util.h"

// As aclnnMoeInitRoutingV2, for the experts from activeExpertRange[0] to before activeExpertRange[1]; other choices are
// dropped. With rowIdxType 1, expandedRowIdxOut gives the choice of each row instead. The flag asks for running totals
// (expertTokensNumType 0), counts (1), or the pairs of expert and count that are not empty (2). quantMode -1 moves each
// token's scale with it, and 0 and 1 are as in aclnnMoeInitRoutingQuantV2. The other modes give HIFLOAT8 (6 to 8), INT4
// (13), or small floats with a scale for each block of columns.
ACLNN_PAIR(transformer, aclnnMoeInitRoutingV3, const aclTensor* x, const aclTensor* expertIdx,
           const aclTensor* scaleOptional, const aclTensor* offsetOptional, int64_t activeNum, int64_t expertCapacity,
           int64_t expertNum, int64_t dropPadMode, int64_t expertTokensNumType, bool expertTokensNumFlag,
           int64_t quantMode, const aclIntArray* activeExpertRangeOptional, int64_t rowIdxType,
           const aclTensor* expandedXOut, const aclTensor* expandedRowIdxOut,
           const aclTensor* expertTokensCountOrCumsumOut, const aclTensor* expandedScaleOut);

// The values of quantMode. A 910B has only -1, 0 and 1. "Peak" is the greatest magnitude, "limit" the greatest code.
//   0, 7      I8, HIFLOAT8        the scale is given, and multiplies
//   6         HIFLOAT8            no scale
//   1, 8, 13  I8, HIFLOAT8, INT4  peak / limit for each row, as F32 [rows]
//   11, 12    E5M2, E4M3FN        peak / limit for each 128 columns, as F32 [rows, pairs, 2]
//   4, 5      E5M2, E4M3FN        the same raised to a power of two, as F32 [rows, blocks]
//   2, 3      E5M2, E4M3FN        peak / limit for each 32 columns, raised to a power of two, as E8M0 [rows, 2 * pairs]
//   14 to 17  as 4, 5, 2 and 3, from a peak of at least 0.0001
//   9         E2M1                peak / 4 for each 32 columns, lowered to a power of two, as E8M0 [rows, pairs, 2]
