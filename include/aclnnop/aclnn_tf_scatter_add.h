#pragma once
#include "aclnn_util.h"

// Adds updates to the rows that indices names, or at the coordinates along its last axis, as their shape tells.
ACLNN_PAIR(nn, aclnnTfScatterAdd, aclTensor* varRef, const aclTensor* indices, const aclTensor* updates);
