#pragma once
#include "aclnn_util.h"

// Splits each element's top byte from the rest, which go to mantissaOut. The top bytes fill fixedOut, and then varOut
// unless reshuff. With statistic, pdfRef counts their 256 values. A chip compresses them by pdfRef; Foothill does not,
// so neither decodes the other's.
ACLNN_PAIR(math, aclnnHansEncode, const aclTensor* input, aclTensor* pdfRef, bool statistic, bool reshuff,
           aclTensor* mantissaOut, aclTensor* fixedOut, aclTensor* varOut);
