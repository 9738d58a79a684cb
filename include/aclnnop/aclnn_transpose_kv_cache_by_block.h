#pragma once
#include "aclnn_util.h"

// vLLM-Ascend's: each of those blocks of each layer's caches, [blocks, blockSize, headNum, headDim], has arrived as
// splitNum parts with a share of the heads each. This puts the parts of each token side by side.
ACLNN_PAIR(transformer, aclnnTransposeKvCacheByBlock, const aclTensorList* kCacheRef, const aclTensorList* vCacheRef,
           const aclTensor* blockIds, int64_t blockSize, int64_t headNum, int64_t headDim, int64_t splitNum,
           int64_t layerNum);
