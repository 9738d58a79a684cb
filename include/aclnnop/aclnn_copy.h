#pragma once
#include "aclnn_util.h"

// selfRef = src, broadcast to its shape and converted to its dtype. It converts as aclnnCast does, and within one dtype
// keeps every bit.
ACLNN_PAIR(math, aclnnInplaceCopy, aclTensor* selfRef, const aclTensor* src);
