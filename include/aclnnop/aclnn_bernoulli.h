#pragma once
#include "aclnn_util.h"

// 1 with probability prob, and else 0, in the shape of self.
ACLNN_PAIR(math, aclnnBernoulli, const aclTensor* self, const aclScalar* prob, int64_t seed, int64_t offset,
           aclTensor* out);
ACLNN_PAIR(math, aclnnBernoulliTensor, const aclTensor* self, const aclTensor* prob, int64_t seed, int64_t offset,
           aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceBernoulli, const aclTensor* selfRef, const aclScalar* prob, int64_t seed, int64_t offset);
ACLNN_PAIR(math, aclnnInplaceBernoulliTensor, const aclTensor* selfRef, const aclTensor* prob, int64_t seed,
           int64_t offset);
