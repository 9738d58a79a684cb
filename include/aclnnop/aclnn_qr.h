#pragma once
#include "aclnn_util.h"

// self = Q R, with LAPACK's signs, and a square Q unless some is true.
ACLNN_PAIR(math, aclnnQr, const aclTensor* self, bool some, aclTensor* Q, aclTensor* R);
