#pragma once
#include "aclnn_util.h"

// The first n / 2 + 1 bins of the Fourier transform along dim, which is cut or padded with zeros to n. out has a last
// axis for the two parts. norm 1 leaves the sums, 2 divides them by n and 3 by its root.
ACLNN_PAIR(math, aclRfft1D, const aclTensor* self, int64_t n, int64_t dim, int64_t norm, aclTensor* out);
