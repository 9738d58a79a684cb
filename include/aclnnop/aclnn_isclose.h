#pragma once
#include "aclnn_util.h"

// out = whether |self - other| <= atol + rtol * |other|. With equalNan, two NaNs are close. Integers are compared as
// F64.
ACLNN_PAIR(math, aclnnIsClose, const aclTensor* self, const aclTensor* other, double rtol, double atol, bool equalNan,
           aclTensor* out);
