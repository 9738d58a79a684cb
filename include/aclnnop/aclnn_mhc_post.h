#pragma once
#include "aclnn_util.h"

// A token's stream j of out = hPost[j] * hOut + the sum of hRes[i, j] * x[i]. A null hRes is the identity.
ACLNN_PAIR(transformer, aclnnMhcPost, const aclTensor* x, const aclTensor* hResOptional, const aclTensor* hOut,
           const aclTensor* hPost, aclTensor* out);
