#pragma once
#include "aclnn_util.h"

// data, with updates at the coordinates that lie along the last axis of indices.
ACLNN_PAIR(nn, aclnnScatterNd, const aclTensor* data, const aclTensor* indices, const aclTensor* updates,
           aclTensor* out);
