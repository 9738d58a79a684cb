#pragma once
#include "aclnn_util.h"

// Writes value to every element of selfRef.
ACLNN_PAIR(math, aclnnInplaceFillScalar, aclTensor* selfRef, const aclScalar* value);
