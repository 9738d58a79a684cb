#pragma once
#include "aclnn_util.h"

// Holds the stream until every rank has come to its own barrier. xRef is left as it is.
ACLNN_PAIR(transformer, aclnnDistributeBarrier, aclTensor* xRef, const char* group, int64_t worldSize);
