#pragma once
#include "aclnn_util.h"

// selfRef[indices] = values, or += with accumulate. The members of indices are as for aclnnIndex.
ACLNN_PAIR(nn, aclnnIndexPutImpl, aclTensor* selfRef, const aclTensorList* indices, const aclTensor* values,
           const bool accumulate, const bool unsafe);
