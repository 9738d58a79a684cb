#pragma once
#include "aclnn_util.h"

// selfRef = mask ? value : selfRef, where value has one element.
ACLNN_PAIR(math, aclnnInplaceMaskedFillTensor, aclTensor* selfRef, const aclTensor* mask, const aclTensor* value);
