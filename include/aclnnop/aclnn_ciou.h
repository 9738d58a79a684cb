#pragma once
#include "aclnn_util.h"

// The complete IoU of bBoxes [4, N] and gtBoxes [4, M], which hold corners, or with trans centres and sizes. The
// outputs are [1, N] for the boxes in pairs, or with isCross [M, N]. atanSub gets atan(width / height) of the second
// box, less that of the first.
ACLNN_PAIR(cv, aclnnCIoU, const aclTensor* bBoxes, const aclTensor* gtBoxes, bool trans, bool isCross, const char* mode,
           aclTensor* overlap, aclTensor* atanSub);
