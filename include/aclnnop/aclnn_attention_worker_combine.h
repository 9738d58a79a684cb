#pragma once
#include "aclnn_util.h"

// y [B, H] = the shared expert's row + the sum of K rows times expertScales [B, K], from the context's micro batch, a
// dense [B, K + 1, H]. nextLayerId = layerId + 1. tokenDtype 1 is BF16, and the others F16. needSchedule first waits as
// aclnnInplaceAttentionWorkerScheduler does.
ACLNN_PAIR(transformer, aclnnAttentionWorkerCombine, const aclTensor* scheduleContext, const aclTensor* expertScales,
           const aclTensor* layerId, int64_t hiddenSize, int64_t tokenDtype, int64_t needSchedule, aclTensor* y,
           aclTensor* nextLayerId);
