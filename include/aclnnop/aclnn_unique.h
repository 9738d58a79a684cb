#pragma once
#include "aclnn_util.h"

// The distinct elements of self, in rising order. Phase two sets the shape of valueOut.
ACLNN_PAIR(nn, aclnnUnique, const aclTensor* self, bool sorted, bool returnInverse, aclTensor* valueOut,
           aclTensor* inverseOut);
