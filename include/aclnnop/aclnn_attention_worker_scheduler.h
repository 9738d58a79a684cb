#pragma once
#include "aclnn_util.h"

// Waits until every flag of the next micro batch is 1, clears them, and makes that micro batch the context's own.
ACLNN_PAIR(transformer, aclnnInplaceAttentionWorkerScheduler, aclTensor* scheduleContextRef);
