#pragma once
#include "aclnn_util.h"

// As GroupedMatmulV4 along the rows, with the ends of the groups on the host. The last must be the number of rows.
ACLNN_PAIR(transformer, aclnnGroupedMatmul, const aclTensorList* x, const aclTensorList* weight,
           const aclTensorList* biasOptional, const aclTensorList* scaleOptional, const aclTensorList* offsetOptional,
           const aclTensorList* antiquantScaleOptional, const aclTensorList* antiquantOffsetOptional,
           const aclIntArray* groupListOptional, int64_t splitItem, const aclTensorList* y);
