#pragma once
#include "aclnn_util.h"

// The gradients of aclnnNsaCompress.
ACLNN_PAIR(transformer, aclnnNsaCompressGrad, const aclTensor* outputGrad, const aclTensor* input,
           const aclTensor* weight, const aclIntArray* actSeqLenOptional, int64_t compressBlockSize,
           int64_t compressStride, int64_t actSeqLenType, char* layoutOptional, aclTensor* inputGrad,
           aclTensor* weightGrad);
