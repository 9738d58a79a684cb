#pragma once
#include "aclnn_util.h"

// Writes updates[i] into member i of varRef, from place indice[i] on, unless mask[i] is 0. axis is one of the axes of
// updates, and not the first.
ACLNN_PAIR(nn, aclnnScatterList, aclTensorList* varRef, const aclTensor* indice, const aclTensor* updates,
           const aclTensor* maskOptional, char* reduceOptional, int64_t axis);
