#pragma once
#include "aclnn_util.h"

// selfRef = src, broadcast to its shape and converted to its dtype.
ACLNN_PAIR(math, aclnnInplaceCopy, aclTensor* selfRef, const aclTensor* src);
