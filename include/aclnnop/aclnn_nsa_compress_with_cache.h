#pragma once
#include "aclnn_util.h"

// For each sequence whose length ends a window of aclnnNsaCompress, writes that window's sum to its row of outputCache.
// input holds pages, or without a table the sequences.
ACLNN_PAIR(transformer, aclnnNsaCompressWithCache, const aclTensor* input, const aclTensor* weight,
           const aclTensor* slotMapping, const aclIntArray* actSeqLenOptional, const aclTensor* blockTableOptional,
           char* layoutOptional, int64_t compressBlockSize, int64_t compressStride, int64_t actSeqLenType,
           int64_t pageBlockSize, aclTensor* outputCache);
