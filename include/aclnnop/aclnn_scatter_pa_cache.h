#pragma once
#include "aclnn_util.h"

// aclnnScatterPaKvCache for one cache.
ACLNN_PAIR(transformer, aclnnScatterPaCache, const aclTensor* key, aclTensor* keyCacheRef, const aclTensor* slotMapping,
           const aclTensor* compressLensOptional, const aclTensor* compressSeqOffsetOptional,
           const aclTensor* seqLensOptional, char* cacheModeOptional);
