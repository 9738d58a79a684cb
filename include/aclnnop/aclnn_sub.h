#pragma once
#include "aclnn_util.h"

// out = self - alpha * other, with broadcasting. It is one fused multiply-add in F32, and XOR for BOOL. alpha is
// floating or complex only if the common type is.
ACLNN_PAIR(math, aclnnSub, const aclTensor* self, const aclTensor* other, const aclScalar* alpha, aclTensor* out);

// selfRef -= alpha * other.
ACLNN_PAIR(math, aclnnInplaceSub, aclTensor* selfRef, const aclTensor* other, const aclScalar* alpha);

// out = self - alpha * other, for a scalar other. Beside F16 or BF16 the scalars stay F32, and so does the result,
// unless rounding moves both by at most 2^-23. A 910B takes no U16, U32 or U64 scalar beside a complex self.
ACLNN_PAIR(math, aclnnSubs, const aclTensor* self, const aclScalar* other, const aclScalar* alpha, aclTensor* out);

// selfRef -= alpha * other, for a scalar other.
ACLNN_PAIR(math, aclnnInplaceSubs, aclTensor* selfRef, const aclScalar* other, const aclScalar* alpha);
