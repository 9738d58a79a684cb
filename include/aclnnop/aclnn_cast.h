#pragma once
#include "aclnn_util.h"

// out = self, converted to dtype, which must be the dtype of out. Numbers convert to one another; F16, BF16, F32, 8-bit
// and 4-bit floats to one another, but not within 8 or 4 bits; F16 and C64 to COMPLEX32 and back; and I32 to INT4, on a
// chip only if contiguous. 8-bit floats round to nearest even (HIFLOAT8 takes ties away from zero) and overflow to
// infinity, or to NaN in E4M3FN. 4-bit floats go through BF16, saturate and make NaN 0. A 4-bit tensor is contiguous,
// with an even last extent and offset.
ACLNN_PAIR(math, aclnnCast, const aclTensor* self, aclDataType dtype, aclTensor* out);
