#pragma once
#include "aclnn_util.h"

// Sets every element to the only one of value.
ACLNN_PAIR(math, aclnnInplaceFillTensor, aclTensor* selfRef, const aclTensor* value);
