#pragma once
#include "aclnn_util.h"

// Writes token t of key and value to slot slotMapping[t] of the paged caches, or nowhere if that is negative. A cache
// is [blocks, block size, heads, size], or with the mode PA_NZ [blocks, pieces, block size, piece size].
ACLNN_PAIR(transformer, aclnnScatterPaKvCache, const aclTensor* key, aclTensor* keyCacheRef,
           const aclTensor* slotMapping, const aclTensor* value, aclTensor* valueCacheRef,
           const aclTensor* compressLensOptional, const aclTensor* compressSeqOffsetOptional,
           const aclTensor* seqLensOptional, char* cacheModeOptional, char* scatterModeOptional,
           const aclIntArray* stridesOptional, const aclIntArray* offsetsOptional);
