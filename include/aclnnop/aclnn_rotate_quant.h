#pragma once
#include "aclnn_util.h"

// Multiplies each K elements of the last axis by rotation: [K, K], or one such for each, and rounds to the dtype of x.
// Integer codes are then those of aclnnDynamicQuant, and others those of aclnnDynamicMxQuantV2. An alpha between 0 and
// 1 first holds each MX block to alpha times its peak.
ACLNN_PAIR(nn, aclnnRotateQuant, const aclTensor* x, const aclTensor* rotation, const aclTensor* alpha, int64_t axis,
           char* roundMode, int64_t scaleAlg, double dstTypeMax, bool trans, aclTensor* yOut, aclTensor* scaleOut);
