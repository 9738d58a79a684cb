#pragma once
#include "aclnn_util.h"

// Attention on the blocks of blockShape queries and keys where blockSparseMask [B, N, query blocks, key blocks] is not
// 0. The lengths are those of each sequence, in TND too. softmaxLse is written whenever it is given.
ACLNN_PAIR(transformer, aclnnBlockSparseAttention, const aclTensor* query, const aclTensor* key, const aclTensor* value,
           const aclTensor* blockSparseMask, const aclTensor* attenMaskOptional, const aclIntArray* blockShape,
           const aclIntArray* actualSeqLengthsOptional, const aclIntArray* actualSeqLengthsKvOptional,
           const aclTensor* blockTableOptional, char* qInputLayout, char* kvInputLayout, int64_t numKeyValueHeads,
           int64_t maskType, double scaleValue, int64_t innerPrecise, int64_t blockSize, int64_t preTokens,
           int64_t nextTokens, int64_t softmaxLseFlag, aclTensor* attentionOut, aclTensor* softmaxLseOptional);
