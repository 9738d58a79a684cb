#pragma once
#include "aclnn_util.h"

// Pads with value. `pad` holds pairs (before, after), the last axis first; a negative count cuts elements off. A 4-bit
// float takes only 0, and even counts on its last axis. A 950 cuts nothing off floats of 8 bits or fewer.
ACLNN_PAIR(math, aclnnConstantPadNd, const aclTensor* self, const aclIntArray* pad, const aclScalar* value,
           aclTensor* out);
