#pragma once
#include "aclnn_util.h"

// x, given that shape and then permuted by perm. With transpose_first, it is permuted and then given the shape.
ACLNN_PAIR(math, aclnnConfusionTranspose, const aclTensor* x, const aclIntArray* perm, const aclIntArray* shape,
           bool transpose_first, aclTensor* out);
