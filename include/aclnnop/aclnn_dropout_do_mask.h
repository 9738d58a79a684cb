#pragma once
#include "aclnn_util.h"

// self / (1 - prob) where the mask's bit is 1, and else 0. A prob of 0 keeps all and one of 1 drops all, whatever the
// mask holds.
ACLNN_PAIR(math, aclnnDropoutDoMask, const aclTensor* self, const aclTensor* mask, double prob, aclTensor* out);
