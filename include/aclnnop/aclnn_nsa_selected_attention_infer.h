#pragma once
#include "aclnn_util.h"

// aclnnNsaSelectedAttention for one query of each sequence, on paged keys.
ACLNN_PAIR(transformer, aclnnNsaSelectedAttentionInfer, const aclTensor* query, const aclTensor* key,
           const aclTensor* value, const aclTensor* topkIndices, const aclTensor* attenMaskOptional,
           const aclTensor* blockTableOptional, const aclIntArray* actualQSeqLenOptional,
           const aclIntArray* actualKvSeqLenOptional, char* layoutOptional, int64_t numHeads, int64_t numKeyValueHeads,
           int64_t selectBlockSize, int64_t selectBlockCount, int64_t pageBlockSize, double scaleValue,
           int64_t sparseMode, aclTensor* output);
