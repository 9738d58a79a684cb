#pragma once
#include "aclnn_util.h"

// Joins the tensors along dim, in the dtype to which they promote. Members of shape [0] are skipped. On a chip the
// others carry one format label.
ACLNN_PAIR(math, aclnnCat, const aclTensorList* tensors, int64_t dim, aclTensor* out);
