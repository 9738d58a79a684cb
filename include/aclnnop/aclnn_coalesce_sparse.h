#pragma once
#include "aclnn_util.h"

// Merges a sparse tensor's repeated entries. Entry i goes to row uniqueIndices[i]: newValues sums the values, and
// newIndices has the coordinates. Both have a row for each element of uniqueLen.
ACLNN_PAIR(math, aclnnCoalesceSparse, const aclTensor* uniqueLen, const aclTensor* uniqueIndices,
           const aclTensor* indices, const aclTensor* values, aclTensor* newIndicesOut, aclTensor* newValuesOut);
