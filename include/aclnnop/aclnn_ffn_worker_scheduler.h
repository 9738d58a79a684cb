#pragma once
#include "aclnn_util.h"

// Waits until a whole group of sessions has sent one micro batch, looking from the polling index on. It moves the
// layers and experts of all such groups to the context's lists, clears their flags, and advances the index.
ACLNN_PAIR(transformer, aclnnInplaceFfnWorkerScheduler, aclTensor* scheduleContextRef, int32_t syncGroupSize,
           int32_t executeMode);
