#pragma once
#include "aclnn_util.h"

// For each window of compressBlockSize tokens that fits in its sequence, compressStride apart, their sum with the
// weights [window, N].
ACLNN_PAIR(transformer, aclnnNsaCompress, const aclTensor* input, const aclTensor* weight,
           const aclIntArray* actSeqLenOptional, char* layoutOptional, int64_t compressBlockSize,
           int64_t compressStride, int64_t actSeqLenType, aclTensor* output);
