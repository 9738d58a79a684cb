#pragma once
#include "aclnn_util.h"

// varRef[begin[i]:end[i]:strides[i]] = inputValue, along the given axes, or else the leading ones. On a chip the last
// axis has a stride of 1.
ACLNN_PAIR(math, aclnnStridedSliceAssignV2, aclTensor* varRef, const aclTensor* inputValue, const aclIntArray* begin,
           const aclIntArray* end, const aclIntArray* strides, const aclIntArray* axesOptional);
