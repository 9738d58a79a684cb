#pragma once
#include "aclnn_util.h"

// aclnnMlaPrologV2WeightNz with factors after the two norms, the first norm's result, and more caches. The modes must
// agree with the dtypes. kvCacheQuantMode 3 writes the keys of aclnnKvQuantSparseFlashAttention, each tile clipped to
// kNopeClipAlpha times its peak. An E8M0 scale of weights is [columns, blocks]. The prototype is that of CANN 8.5.
ACLNN_PAIR(transformer, aclnnMlaPrologV3WeightNz, const aclTensor* tokenX, const aclTensor* weightDq,
           const aclTensor* weightUqQr, const aclTensor* weightUk, const aclTensor* weightDkvKr,
           const aclTensor* rmsnormGammaCq, const aclTensor* rmsnormGammaCkv, const aclTensor* ropeSin,
           const aclTensor* ropeCos, aclTensor* kvCacheRef, aclTensor* krCacheRef, const aclTensor* cacheIndexOptional,
           const aclTensor* dequantScaleXOptional, const aclTensor* dequantScaleWDqOptional,
           const aclTensor* dequantScaleWUqQrOptional, const aclTensor* dequantScaleWDkvKrOptional,
           const aclTensor* quantScaleCkvOptional, const aclTensor* quantScaleCkrOptional,
           const aclTensor* smoothScalesCqOptional, const aclTensor* actualSeqLenOptional,
           const aclTensor* kNopeClipAlphaOptional, double rmsnormEpsilonCq, double rmsnormEpsilonCkv,
           char* cacheModeOptional, int64_t weightQuantMode, int64_t kvCacheQuantMode, int64_t queryQuantMode,
           int64_t ckvkrRepoMode, int64_t quantScaleRepoMode, int64_t tileSize, double qcQrScale, double kcScale,
           const aclTensor* queryOut, const aclTensor* queryRopeOut, const aclTensor* dequantScaleQNopeOutOptional,
           const aclTensor* queryNormOutOptional, const aclTensor* dequantScaleQNormOutOptional);
