#pragma once
#include "aclnn_util.h"

// The k greatest values of the softmax of x (renorm 0), or the softmax of its k greatest values (1), and their experts.
// A finished token gets the expert E, which is none. With the flag and renorm 0, softmaxResultOut gets the whole
// softmax.
ACLNN_PAIR(transformer, aclnnMoeGatingTopKSoftmaxV2, const aclTensor* x, const aclTensor* finishedOptional, int64_t k,
           int64_t renorm, bool outputSoftmaxResultFlag, const aclTensor* yOut, const aclTensor* expertIdxOut,
           const aclTensor* softmaxResultOutOptional);
