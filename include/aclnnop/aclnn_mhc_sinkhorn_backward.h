#pragma once
#include "aclnn_util.h"

// The gradient of aclnnMhcSinkhorn, from the steps that it kept.
ACLNN_PAIR(transformer, aclnnMhcSinkhornBackward, const aclTensor* gradOutput, const aclTensor* normOut,
           const aclTensor* sumOut, aclTensor* out);
