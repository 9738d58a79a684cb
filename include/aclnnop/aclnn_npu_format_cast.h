#pragma once
#include "aclnn_util.h"

// dstTensor = srcTensor, whatever their labels: a blocked format is only a label.
ACLNN_PAIR(math, aclnnNpuFormatCast, const aclTensor* srcTensor, aclTensor* dstTensor);

// The storage shape and the format for a dstTensor, to or from FRACTAL_NZ. The shape is padded as on a chip, with 32
// bytes of additionalDtype, or of the tensor's own if that is -1, in a row of a block. Free *dstShape with delete[].
ACLNN_C_API aclnnStatus aclnnNpuFormatCastCalculateSizeAndFormat(const aclTensor* srcTensor, int dstFormat,
                                                                 int additionalDtype, int64_t** dstShape,
                                                                 uint64_t* dstShapeSize, int* actualFormat);
