#pragma once
#include "aclnn_util.h"

// Solves A xOut = self, or the same with A transposed, from one triangle of A. mOut may be null, and gets all of A.
ACLNN_PAIR(math, aclnnTriangularSolve, const aclTensor* self, const aclTensor* A, bool upper, bool transpose,
           bool unitriangular, aclTensor* xOut, aclTensor* mOut);
