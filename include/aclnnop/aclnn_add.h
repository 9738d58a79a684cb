#pragma once
#include "aclnn_util.h"

// out = self + alpha * other, with broadcasting. It is one fused multiply-add in F32, and OR for BOOL. alpha is
// floating or complex only if the common type is.
ACLNN_PAIR(math, aclnnAdd, const aclTensor* self, const aclTensor* other, const aclScalar* alpha, aclTensor* out);

// selfRef += alpha * other. selfRef is written although it is declared const.
ACLNN_PAIR(math, aclnnInplaceAdd, const aclTensor* selfRef, const aclTensor* other, const aclScalar* alpha);

// out = self + alpha * other, for a scalar other. Beside F16 or BF16 the scalars stay F32, and so does the result,
// unless rounding moves both by at most 2^-23. A 910B takes no U16, U32 or U64 scalar beside a complex self.
ACLNN_PAIR(math, aclnnAdds, const aclTensor* self, const aclScalar* other, const aclScalar* alpha, aclTensor* out);

// selfRef += alpha * other, for a scalar other. selfRef is written although it is declared const.
ACLNN_PAIR(math, aclnnInplaceAdds, const aclTensor* selfRef, const aclScalar* other, const aclScalar* alpha);
