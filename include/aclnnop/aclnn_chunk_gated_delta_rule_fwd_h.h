#pragma once
#include "aclnn_util.h"

// vLLM-Ascend's: the states of a gated delta rule, a chunk of tokens at a time. k, w and u are [B, heads, T, D], and g
// is the running sum of the log decays in each chunk. hOut gets the state S: [K, V] before each chunk. Then
// vNewOut = u - w S, and S = exp(G) S + k^T (exp(G - g) vNewOut), where G is the chunk's last g. cuSeqlens cuts a batch
// of 1 into sequences, and chunkIndices lists the sequence and number of each of their chunks.
ACLNN_PAIR(transformer, aclnnChunkGatedDeltaRuleFwdH, const aclTensor* k, const aclTensor* w, const aclTensor* u,
           const aclTensor* gOptional, const aclTensor* gkOptional, const aclTensor* initialStateOptional,
           bool outputFinalState, int64_t chunkSize, bool saveNewValue, const aclIntArray* cuSeqlensOptional,
           const aclIntArray* chunkIndicesOptional, bool useExp2, bool transposeStateLayout, aclTensor* hOut,
           aclTensor* vNewOut, aclTensor* finalStateOut);
