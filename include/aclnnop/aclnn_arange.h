#pragma once
#include "aclnn_util.h"

// out[i] = start + i * step, for as many elements as out has: ceil((end - start) / step).
ACLNN_PAIR(math, aclnnArange, const aclScalar* start, const aclScalar* end, const aclScalar* step, aclTensor* out);
