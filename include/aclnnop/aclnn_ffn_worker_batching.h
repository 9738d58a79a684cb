#pragma once
#include "aclnn_util.h"

// Sorts the tokens of the sessions that the context lists by expert, less those for experts from 1,000,000 up.
// groupList has each expert with tokens, and their count. Spare rows are zeros. maxOutShape is the most sessions,
// tokens and choices, and then H. tokenDtype 0 is F16, 1 BF16, and 2 I8 followed by an F32 scale. needSchedule ignores
// the list, and waits for every session's micro batch at the polling index.
ACLNN_PAIR(transformer, aclnnFfnWorkerBatching, const aclTensor* scheduleContext, int64_t expertNum,
           const aclIntArray* maxOutShape, int64_t tokenDtype, int64_t needSchedule, int64_t layerNum, aclTensor* y,
           aclTensor* groupList, aclTensor* sessionIds, aclTensor* microBatchIds, aclTensor* tokenIds,
           aclTensor* expertOffsets, aclTensor* dynamicScale, aclTensor* actualTokenNum);
