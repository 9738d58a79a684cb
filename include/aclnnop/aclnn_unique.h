#pragma once
#include "aclnn_util.h"

// The distinct elements of self. They are in rising order whatever `sorted` says, though a chip sorts them only if it
// is set. A 910B may keep both -0 and 0.
ACLNN_PAIR(nn, aclnnUnique, const aclTensor* self, bool sorted, bool returnInverse, aclTensor* valueOut,
           aclTensor* inverseOut);
