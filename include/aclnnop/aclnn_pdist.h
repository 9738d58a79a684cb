#pragma once
#include "aclnn_util.h"

// out = the distance of order p between rows i and j of self, for each i < j.
ACLNN_PAIR(math, aclnnPdist, const aclTensor* self, float p, aclTensor* out);
