#pragma once
#include "aclnn_util.h"

// The distinct elements of self, and their counts. They are in rising order, whatever `sorted` says.
ACLNN_PAIR(nn, aclnnUnique2, const aclTensor* self, bool sorted, bool returnInverse, bool returnCounts,
           aclTensor* valueOut, aclTensor* inverseOut, aclTensor* countsOut);
