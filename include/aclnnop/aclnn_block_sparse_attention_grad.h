#pragma once
#include "aclnn_util.h"

// The gradients of aclnnBlockSparseAttention.
ACLNN_PAIR(transformer, aclnnBlockSparseAttentionGrad, const aclTensor* dout, const aclTensor* query,
           const aclTensor* key, const aclTensor* value, const aclTensor* attentionOut, const aclTensor* softmaxLse,
           const aclTensor* blockSparseMask, const aclTensor* attenMaskOptional, const aclIntArray* blockShape,
           const aclIntArray* actualSeqLengthsOptional, const aclIntArray* actualSeqLengthsKvOptional,
           char* qInputLayout, char* kvInputLayout, int64_t numKeyValueHeads, int64_t maskType, double scaleValue,
           int64_t preTokens, int64_t nextTokens, aclTensor* dq, aclTensor* dk, aclTensor* dv);
