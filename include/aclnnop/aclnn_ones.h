#pragma once
#include "aclnn_util.h"

// Sets every element to 1.
ACLNN_PAIR(math, aclnnInplaceOne, const aclTensor* selfRef);
