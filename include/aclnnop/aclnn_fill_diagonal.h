#pragma once
#include "aclnn_util.h"

// Sets the main diagonal. With wrap, that of a tall matrix starts again after each square and one more row.
ACLNN_PAIR(math, aclnnInplaceFillDiagonal, aclTensor* selfRef, const aclScalar* fillValue, bool wrap);
