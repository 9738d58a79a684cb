#pragma once
#include "aclnn_util.h"

// 1 with probability prob, and else 0. self gives only the shape and the dtype.
ACLNN_PAIR(math, aclnnBernoulli, const aclTensor* self, const aclScalar* prob, int64_t seed, int64_t offset,
           aclTensor* out);
// 1 with the probability that prob has there, and else 0. One that is not from 0 to 1 is a fault.
ACLNN_PAIR(math, aclnnBernoulliTensor, const aclTensor* self, const aclTensor* prob, int64_t seed, int64_t offset,
           aclTensor* out);
// Fills selfRef as aclnnBernoulli does.
ACLNN_PAIR(math, aclnnInplaceBernoulli, const aclTensor* selfRef, const aclScalar* prob, int64_t seed, int64_t offset);
// Fills selfRef as aclnnBernoulliTensor does.
ACLNN_PAIR(math, aclnnInplaceBernoulliTensor, const aclTensor* selfRef, const aclTensor* prob, int64_t seed,
           int64_t offset);
