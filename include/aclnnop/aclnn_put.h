#pragma once
#include "aclnn_util.h"

// Writes source to the row-major places in index, or adds it with accumulate. A negative index counts from the end.
ACLNN_PAIR(nn, aclnnInplacePut, aclTensor* selfRef, const aclTensor* index, const aclTensor* source, bool accumulate);
