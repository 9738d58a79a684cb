#pragma once
#include "aclnn_util.h"

// The gradients of aclnnThnnFusedLstmCell. A null gradient is 0, and gradBiasOut is written only with hasBias.
ACLNN_PAIR(nn, aclnnThnnFusedLstmCellBackward, const aclTensor* gradHyOptional, const aclTensor* gradCOptional,
           const aclTensor* cx, const aclTensor* cy, const aclTensor* storage, bool hasBias, aclTensor* gradGatesOut,
           aclTensor* gradCxOut, aclTensor* gradBiasOut);
