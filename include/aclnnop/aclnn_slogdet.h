#pragma once
#include "aclnn_util.h"

// The sign of each determinant, and the logarithm of its size.
ACLNN_PAIR(math, aclnnSlogdet, const aclTensor* self, aclTensor* signOut, aclTensor* logOut);
