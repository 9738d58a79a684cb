#pragma once
#include "aclnn_util.h"

// vLLM-Ascend's: the outputs of a gated delta rule, from the results v and h of aclnnChunkGatedDeltaRuleFwdH. In each
// chunk, out[i] = scale * (exp(g[i]) q[i] h + the sum over j <= i of exp(g[i] - g[j]) (q[i] . k[j]) v[j]).
ACLNN_PAIR(transformer, aclnnChunkFwdO, const aclTensor* q, const aclTensor* k, const aclTensor* v, const aclTensor* h,
           const aclTensor* gOptional, const aclIntArray* cuSeqlensOptional, const aclIntArray* chunkIndicesOptional,
           double scale, int64_t chunkSize, aclTensor* out);
