#pragma once
#include "aclnn_util.h"

// Writes 0 to every element of selfRef.
ACLNN_PAIR(math, aclnnInplaceZero, aclTensor* selfRef);
