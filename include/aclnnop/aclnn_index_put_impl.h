#pragma once
#include "aclnn_util.h"

// selfRef[indices] = values, or += with accumulate. The members of indices are as for aclnnIndex. One of shape [0] that
// could also be an empty index must be floating or have the dtype of selfRef. Indices are checked whatever unsafe says.
ACLNN_PAIR(nn, aclnnIndexPutImpl, aclTensor* selfRef, const aclTensorList* indices, const aclTensor* values,
           const bool accumulate, const bool unsafe);
