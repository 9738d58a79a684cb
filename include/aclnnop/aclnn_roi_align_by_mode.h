#pragma once
#include "aclnn_util.h"

// Cuts each region of rois [R, 5] (image, x1, y1, x2, y2) into bins, and averages sampleNum by sampleNum bilinear
// samples in each; from 0 down, one for each pixel of the bin. roiEndMode 0 and 2 are torchvision's aligned=False and
// True, 3 is as 2, and 1 is as 0 with 1 added to x2 and y2.
ACLNN_PAIR(cv, aclnnROIAlign, const aclTensor* self, const aclTensor* rois, float spatialScale, int64_t pooledHeight,
           int64_t pooledWidth, int64_t sampleNum, int64_t roiEndMode, aclTensor* out);

// The gradient of self in aclnnROIAlign.
ACLNN_PAIR(cv, aclnnROIAlignBackward, const aclTensor* gradOutput, const aclTensor* rois, const aclIntArray* inputShape,
           int64_t pooledWidth, int64_t pooledHeight, float spatialScale, int64_t sampleNum, int64_t roiEndMode,
           aclTensor* gradInput);
