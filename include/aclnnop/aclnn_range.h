#pragma once
#include "aclnn_util.h"

// out[i] = start + i * step, for as many elements as out has: floor((end - start) / step) + 1.
ACLNN_PAIR(math, aclnnRange, const aclScalar* start, const aclScalar* end, const aclScalar* step, aclTensor* out);
