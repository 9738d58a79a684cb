#pragma once
#include "aclnn_util.h"

// Rotates each head of each token by the row of cosSinCache at its position, which has cosines and then sines.
// isNeoxStyle pairs halves, and otherwise neighbours. Elements past the row's length stay. With several rows of
// positions, mropeSection tells how many of the angles each gives in turn.
ACLNN_PAIR(transformer, aclnnRopeWithSinCosCache, const aclTensor* positions, const aclTensor* queryIn,
           const aclTensor* keyIn, const aclTensor* cosSinCache, const aclIntArray* mropeSection, int64_t headSize,
           bool isNeoxStyle, aclTensor* queryOut, aclTensor* keyOut);
