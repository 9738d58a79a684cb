#pragma once
#include "aclnn_util.h"

// aclnnRopeWithSinCosCache. With cacheMode 1, three rows of positions alternate over the first 3 * mropeSection[1]
// angles, and the first gives the rest.
ACLNN_PAIR(transformer, aclnnRopeWithSinCosCacheV2, const aclTensor* positions, const aclTensor* queryIn,
           const aclTensor* keyIn, const aclTensor* cosSinCache, const aclIntArray* mropeSection, int64_t headSize,
           bool isNeoxStyle, int64_t cacheMode, aclTensor* queryOut, aclTensor* keyOut);
