#pragma once
#include "aclnn_util.h"

// The gradients of aclnnLSTM, from those of output, hy and cy, of which a null one is 0. outputMask has a member for
// each of the four outputs, or is null for all.
ACLNN_PAIR(nn, aclnnLstmBackward, const aclTensor* input, const aclTensorList* hx, const aclTensorList* params,
           const aclTensor* dy, const aclTensor* dh, const aclTensor* dc, const aclTensorList* i,
           const aclTensorList* g, const aclTensorList* f, const aclTensorList* o, const aclTensorList* h,
           const aclTensorList* c, const aclTensorList* tanhc, const aclTensor* batchSizesOptional, bool hasBias,
           int64_t numLayers, double dropout, bool train, bool bidirectional, bool batchFirst,
           const aclBoolArray* outputMask, aclTensor* dxOut, aclTensor* dhPrevOut, aclTensor* dcPrevOut,
           aclTensorList* dparamsOut);
