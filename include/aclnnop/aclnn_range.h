#pragma once
#include "aclnn_util.h"

// out[i] = start + i * step. out has any shape with floor((end - start) / step) + 1 elements, to within the rounding of
// F32.
ACLNN_PAIR(math, aclnnRange, const aclScalar* start, const aclScalar* end, const aclScalar* step, aclTensor* out);
