#pragma once
#include "aclnn_util.h"

// Broadcasts self to size, in which -1 keeps an extent.
ACLNN_PAIR(math, aclnnExpand, const aclTensor* self, const aclIntArray* size, aclTensor* out);
