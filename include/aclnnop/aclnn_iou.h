#pragma once
#include "aclnn_util.h"

// The area that each of bBoxes [N, 4] (x1, y1, x2, y2) shares with each of gtBoxes [M, 4], over their union, or for
// "iof" over the area of the second. eps is added to every width and height. overlap is [N, M], or if aligned [N, 1]
// for the boxes in pairs.
ACLNN_PAIR(cv, aclnnIou, const aclTensor* bBoxes, const aclTensor* gtBoxes, const char* mode, float eps, bool aligned,
           aclTensor* overlap);
