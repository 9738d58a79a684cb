#pragma once
#include "aclnn_util.h"

// out = how many elements in a row of sortedSequence are less than self, or with right, not greater. out is I32 with
// outInt32, and else I64.
ACLNN_PAIR(math, aclnnSearchSorted, const aclTensor* sortedSequence, const aclTensor* self, bool outInt32, bool right,
           const aclTensor* sorter, aclTensor* out);

// out = how many elements of sortedSequence are less than the number self, or with right, not greater. out is I32 with
// outInt32, and else I64.
ACLNN_PAIR(math, aclnnSearchSorteds, const aclTensor* sortedSequence, const aclScalar* self, const bool outInt32,
           const bool right, const aclTensor* sorter, aclTensor* out);
