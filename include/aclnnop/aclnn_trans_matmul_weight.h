#pragma once
#include "aclnn_util.h"

// Prepares a weight for products. It is ready as it is, so nothing moves. CalculateMatmulWeightSize and its V2 form
// give the padded count of elements that a chip would need.
ACLNN_PAIR(math, aclnnTransMatmulWeight, aclTensor* mmWeightRef);

// How many elements a weight of this shape takes on a chip, once it is prepared. The first is for FLOAT16.
ACLNN_C_API aclnnStatus aclnnCalculateMatmulWeightSize(const aclIntArray* tensorShape, uint64_t* weightTensorSize);
ACLNN_C_API aclnnStatus aclnnCalculateMatmulWeightSizeV2(const aclIntArray* tensorShape, aclDataType dataType,
                                                         uint64_t* weightTensorSize);
