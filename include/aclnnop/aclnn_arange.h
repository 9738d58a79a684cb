#pragma once
#include "aclnn_util.h"

// out[i] = start + i * step. out has any shape with ceil((end - start) / step) elements, to within the rounding of F32.
ACLNN_PAIR(math, aclnnArange, const aclScalar* start, const aclScalar* end, const aclScalar* step, aclTensor* out);
