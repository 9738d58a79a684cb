#pragma once
#include "aclnn_util.h"

// As FusedInferAttentionScoreV2, for one token of each sequence. actualSeqLengths counts the keys.
ACLNN_PAIR(transformer, aclnnIncreFlashAttentionV4, const aclTensor* query, const aclTensorList* key,
           const aclTensorList* value, const aclTensor* pseShift, const aclTensor* attenMask,
           const aclIntArray* actualSeqLengths, const aclTensor* dequantScale1, const aclTensor* quantScale1,
           const aclTensor* dequantScale2, const aclTensor* quantScale2, const aclTensor* quantOffset2,
           const aclTensor* antiquantScale, const aclTensor* antiquantOffset, const aclTensor* blocktable,
           const aclTensor* kvPaddingSize, int64_t numHeads, double scaleValue, char* inputLayout,
           int64_t numKeyValueHeads, int64_t blockSize, int64_t innerPrecise, const aclTensor* attentionOut);
