#pragma once
#include "aclnn_util.h"

// out[i] = x[i], converted, and broadcast if out[i] is larger. A chip converts only between F32 and the 16-bit floats.
ACLNN_PAIR(nn, aclnnForeachCopy, const aclTensorList* x, aclTensorList* out);
