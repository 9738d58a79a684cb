#pragma once
#include "aclnn_util.h"

// The gradients of aclnnMhcPost.
ACLNN_PAIR(transformer, aclnnMhcPostBackward, const aclTensor* gradOutput, const aclTensor* x,
           const aclTensor* hResOptional, const aclTensor* hOut, const aclTensor* hPost, aclTensor* gradX,
           aclTensor* gradHResOptional, aclTensor* gradHOut, aclTensor* gradHPost);
