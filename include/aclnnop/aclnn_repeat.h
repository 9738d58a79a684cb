#pragma once
#include "aclnn_util.h"

// Tiles self repeats[i] times along axis i. More repeats than axes add leading axes.
ACLNN_PAIR(math, aclnnRepeat, const aclTensor* self, const aclIntArray* repeats, aclTensor* out);
