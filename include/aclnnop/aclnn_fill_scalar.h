#pragma once
#include "aclnn_util.h"

// Writes value to every element of selfRef. value must promote with selfRef as a tensor would.
ACLNN_PAIR(math, aclnnInplaceFillScalar, aclTensor* selfRef, const aclScalar* value);
