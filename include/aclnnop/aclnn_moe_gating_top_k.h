#pragma once
#include "aclnn_util.h"

// Picks k experts for each row of x: [T, E]. The scores are its softmax (normType 0) or sigmoid (1), and experts are
// ranked by score + bias. They form groupCount groups, ranked by their best expert (groupSelectMode 0) or the sum of
// their best two (1), and only the first kGroup groups count. yOut is the chosen scores times routedScalingFactor, and
// with a sigmoid or renorm 1 also over their sum + eps. normOut gets all scores, even without outFlag unless it is null
// or empty, since the gradient needs them.
ACLNN_PAIR(transformer, aclnnMoeGatingTopK, const aclTensor* x, const aclTensor* biasOptional, int64_t k,
           int64_t kGroup, int64_t groupCount, int64_t groupSelectMode, int64_t renorm, int64_t normType, bool outFlag,
           double routedScalingFactor, double eps, const aclTensor* yOut, const aclTensor* expertIdxOut,
           const aclTensor* normOut);
