#pragma once
#include "aclnn_util.h"

// self sorted along dim, and where each element came from. The order is stable, whatever `stable` says.
ACLNN_PAIR(math, aclnnSort, const aclTensor* self, bool stable, int64_t dim, bool descending, aclTensor* valuesOut,
           aclTensor* indicesOut);
