#pragma once
#include "aclnn_util.h"

// Pads each tensor with zeros along dim, cuts it into numChunks flattened chunks, and joins like-numbered chunks.
ACLNN_PAIR(math, aclnnChunkCat, const aclTensorList* tensors, int64_t dim, int64_t numChunks, aclTensor* out);
