#pragma once
#include "aclnn_util.h"

// out = self / other, with broadcasting. Integers are divided as floats. Complex numbers use Smith's method.
ACLNN_PAIR(math, aclnnDiv, const aclTensor* self, const aclTensor* other, aclTensor* out);

// selfRef /= other.
ACLNN_PAIR(math, aclnnInplaceDiv, aclTensor* selfRef, const aclTensor* other);

// out = self / other, for a scalar other. F16, BF16 and F32 are multiplied by the reciprocal of a floating scalar, so
// can be 1 ulp from aclnnDiv, and stay F32 until the cast to out. A C128 scalar makes it compute in C128.
ACLNN_PAIR(math, aclnnDivs, const aclTensor* self, const aclScalar* other, aclTensor* out);

// selfRef /= other, for a scalar other.
ACLNN_PAIR(math, aclnnInplaceDivs, aclTensor* selfRef, const aclScalar* other);

// out = self / other: as it is for mode 0, rounded toward zero for 1, and rounded down for 2. Mode 0 takes what
// aclnnDiv or aclnnDivs does, and the others no complex numbers.
ACLNN_PAIR(math, aclnnDivMod, const aclTensor* self, const aclTensor* other, int mode, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceDivMod, aclTensor* selfRef, const aclTensor* other, int mode);

// out = self / other, for a scalar other: as it is for mode 0, rounded toward zero for 1, and rounded down for 2. Mode
// 0 takes what aclnnDiv or aclnnDivs does, and the others no complex numbers.
ACLNN_PAIR(math, aclnnDivMods, const aclTensor* self, const aclScalar* other, int mode, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceDivMods, aclTensor* selfRef, const aclScalar* other, int mode);
