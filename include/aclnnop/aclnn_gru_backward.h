#pragma once
#include "aclnn_util.h"

// The gradients of aclnnGRU, from those of output and hy.
ACLNN_PAIR(nn, aclnnGRUBackward, const aclTensor* input, const aclTensorList* params, const aclTensor* hx,
           const aclTensor* dy, const aclTensor* dh, const aclTensorList* r, const aclTensorList* z,
           const aclTensorList* n, const aclTensorList* hn, const aclTensorList* h, const aclTensor* batchSizes,
           bool hasBias, int64_t numLayers, bool bidirection, bool batchFirst, aclTensor* dxOut, aclTensor* dhPrevOut,
           aclTensorList* dparamsOut);
