#pragma once
#include "aclnn_util.h"

// The k greatest values of the softmax of x along its last axis, and their experts. A finished token gets the expert E,
// which is none. rowIdxOut[t, j] = j * T + t.
ACLNN_PAIR(transformer, aclnnMoeGatingTopKSoftmax, const aclTensor* x, const aclTensor* finishedOptional, int64_t k,
           const aclTensor* yOut, const aclTensor* expertIdxOut, const aclTensor* rowIdxOut);
