#pragma once
#include "aclnn_util.h"

// aclnnNsaCompressAttention for one query of each sequence, on paged keys. The first block and the last two are always
// chosen.
ACLNN_PAIR(transformer, aclnnNsaCompressAttentionInfer, const aclTensor* query, const aclTensor* key,
           const aclTensor* value, const aclTensor* attentionMaskOptional, const aclTensor* blockTableOptional,
           const aclIntArray* actualQSeqLenOptional, const aclIntArray* actualCmpKvSeqLenOptional,
           const aclIntArray* actualSelKvSeqLenOptional, const aclTensor* topKMaskOptional, int64_t numHeads,
           int64_t numKeyValueHeads, int64_t selectBlockSize, int64_t selectBlockCount, int64_t compressBlockSize,
           int64_t compressBlockStride, double scaleValue, char* layoutOptional, int64_t pageBlockSize,
           int64_t sparseMode, const aclTensor* output, const aclTensor* topKOutput);
