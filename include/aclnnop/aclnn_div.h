#pragma once
#include "aclnn_util.h"

// out = self / other, with broadcasting. Integers are divided as floats.
ACLNN_PAIR(math, aclnnDiv, const aclTensor* self, const aclTensor* other, aclTensor* out);

// selfRef /= other.
ACLNN_PAIR(math, aclnnInplaceDiv, aclTensor* selfRef, const aclTensor* other);

// out = self / other, for a scalar other.
ACLNN_PAIR(math, aclnnDivs, const aclTensor* self, const aclScalar* other, aclTensor* out);

// selfRef /= other, for a scalar other.
ACLNN_PAIR(math, aclnnInplaceDivs, aclTensor* selfRef, const aclScalar* other);

// out = self / other: as it is for mode 0, rounded toward zero for 1, and rounded down for 2.
ACLNN_PAIR(math, aclnnDivMod, const aclTensor* self, const aclTensor* other, int mode, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceDivMod, aclTensor* selfRef, const aclTensor* other, int mode);
ACLNN_PAIR(math, aclnnDivMods, const aclTensor* self, const aclScalar* other, int mode, aclTensor* out);
ACLNN_PAIR(math, aclnnInplaceDivMods, aclTensor* selfRef, const aclScalar* other, int mode);
