#pragma once
#include "aclnn_util.h"

// Joins the results of attention over two sets of keys, by their softmax statistics. In SBH those are [B, N, S, 8]. In
// TND they are [T, N, 8] if inputSoftmaxLayout is TND, and else hold each sequence as [N, S, 8], by the running totals
// in actualSeqQlen.
ACLNN_PAIR(transformer, aclnnRingAttentionUpdateV2, const aclTensor* prevAttnOut, const aclTensor* prevSoftmaxMax,
           const aclTensor* prevSoftmaxSum, const aclTensor* curAttnOut, const aclTensor* curSoftmaxMax,
           const aclTensor* curSoftmaxSum, const aclTensor* actualSeqQlenOptional, char* inputLayoutOptional,
           char* inputSoftmaxLayoutOptional, const aclTensor* attnOutOut, const aclTensor* softmaxMaxOut,
           const aclTensor* softmaxSumOut);
