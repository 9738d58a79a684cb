#pragma once
#include "aclnn_util.h"

// One step of an LSTM. The sum of the gates [B, 4 H] and the biases gives i, f, g and o, which storageOut gets after
// their activations. cyOut = f * cx + i * g, and hyOut = o * tanh(cyOut).
ACLNN_PAIR(nn, aclnnThnnFusedLstmCell, const aclTensor* inputGates, const aclTensor* hiddenGates, const aclTensor* cx,
           const aclTensor* inputBiasOptional, const aclTensor* hiddenBiasOptional, aclTensor* hyOut, aclTensor* cyOut,
           aclTensor* storageOut);
