#pragma once
#include "aclnn_util.h"

// Pads with value. `pad` holds pairs (before, after), the last axis first; a negative count cuts elements off. An 8-bit
// float takes 0, or the bits of a value of its own dtype.
ACLNN_PAIR(math, aclnnConstantPadNd, const aclTensor* self, const aclIntArray* pad, const aclScalar* value,
           aclTensor* out);
