#pragma once
#include "aclnn_util.h"

// PyTorch's GRU. params has w_ih, w_hh and, with hasBias, b_ih and b_hh for each direction of each layer. A null hx is
// zeros. With train, the last five lists get what aclnnGRUBackward needs: a [T, B, H] for each direction of each layer.
// dropout must be 0 where it would act, between layers in training.
ACLNN_PAIR(nn, aclnnGRU, const aclTensor* input, const aclTensorList* params, const aclTensor* hx,
           const aclTensor* batchSizes, bool hasBias, int64_t numLayers, double dropout, bool train, bool bidirection,
           bool batchFirst, aclTensor* output, aclTensor* hy, aclTensorList* rOut, aclTensorList* zOut,
           aclTensorList* nOut, aclTensorList* hnOut, aclTensorList* hOut);
