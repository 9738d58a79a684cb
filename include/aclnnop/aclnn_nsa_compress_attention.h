#pragma once
#include "aclnn_util.h"

// Attention on compressed keys, and the selectBlockCount blocks of whole keys to which a group of heads gives most
// weight. Those in topkMask come first, and -1 follows the last. The statistics lie as in
// aclnnFlashAttentionVarLenScore.
ACLNN_PAIR(transformer, aclnnNsaCompressAttention, const aclTensor* query, const aclTensor* key, const aclTensor* value,
           const aclTensor* attenMaskOptional, const aclTensor* topkMaskOptional,
           const aclIntArray* actualSeqQLenOptional, const aclIntArray* actualCmpSeqKvLenOptional,
           const aclIntArray* actualSelSeqKvLenOptional, double scaleValue, int64_t headNum, char* inputLayout,
           int64_t sparseMode, int64_t compressBlockSize, int64_t compressStride, int64_t selectBlockSize,
           int64_t selectBlockCount, const aclTensor* softmaxMaxOut, const aclTensor* softmaxSumOut,
           const aclTensor* attentionOutOut, const aclTensor* topkIndicesOut);
