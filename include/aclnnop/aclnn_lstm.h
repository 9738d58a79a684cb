#pragma once
#include "aclnn_util.h"

// PyTorch's LSTM. params has w_ih, w_hh and, with hasBias, b_ih and b_hh for each direction of each layer. hx is h and
// c, or null for zeros. With train, the last seven lists get what aclnnLstmBackward needs: a [T, B, H] for each
// direction of each layer. dropout must be 0 where it would act, between layers in training.
ACLNN_PAIR(nn, aclnnLSTM, const aclTensor* input, const aclTensorList* params, const aclTensorList* hx,
           const aclTensor* batchSizes, bool hasBias, int64_t numLayers, double dropout, bool train, bool bidirectional,
           bool batchFirst, aclTensor* output, aclTensor* hy, aclTensor* cy, aclTensorList* iOut, aclTensorList* jOut,
           aclTensorList* fOut, aclTensorList* oOut, aclTensorList* hOut, aclTensorList* cOut, aclTensorList* tanhCOut);
