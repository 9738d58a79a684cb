#pragma once
#include "aclnn_util.h"

// Writes updates at the coordinates that lie along the last axis of indices.
ACLNN_PAIR(nn, aclnnScatterNdUpdate, aclTensor* varRef, const aclTensor* indices, const aclTensor* updates);
