#pragma once
#include "aclnn_util.h"

// One slice along dim for each run of equal ones, and the runs' lengths. A dim of 1000 means the elements in row-major
// order.
ACLNN_PAIR(nn, aclnnUniqueConsecutive, const aclTensor* self, bool returnInverse, bool returnCounts, int64_t dim,
           aclTensor* valueOut, aclTensor* inverseOut, aclTensor* countsOut);
