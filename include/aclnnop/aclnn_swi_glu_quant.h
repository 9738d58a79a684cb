#pragma once
#include "aclnn_util.h"

// y = silu(a) * b * smoothScales, of the halves of x; a is the left one if activateLeft. The static mode gives the
// codes of y + offsets. The dynamic one has no offsets, and gives those of y * scaleOut, which takes a row's largest
// magnitude to the largest code. groupIndex has the end of each group of rows, which has its own scales. Later rows get
// zeros.
ACLNN_PAIR(nn, aclnnSwiGluQuant, const aclTensor* x, const aclTensor* smoothScalesOptional,
           const aclTensor* offsetsOptional, const aclTensor* groupIndexOptional, bool activateLeft,
           char* quantModeOptional, const aclTensor* yOut, const aclTensor* scaleOut);
