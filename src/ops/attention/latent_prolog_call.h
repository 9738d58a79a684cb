#pragma once

#include "ops/common/parameters.h"

namespace foothill::ops {

// The parameters of the projections before latent attention, in all their versions.
struct LatentProlog {
  Input tokenX;
  Input weightDq;
  Input weightUqQr;
  Input weightUk;
  Input weightDkvKr;
  Input rmsnormGammaCq;
  Input rmsnormGammaCkv;
  Input ropeSin;
  Input ropeCos;
  Output kvCacheRef;
  Output krCacheRef;
  OptionalInput cacheIndex;
  OptionalInput dequantScaleX;
  OptionalInput dequantScaleWDq;
  OptionalInput dequantScaleWUqQr;
  OptionalInput dequantScaleWDkvKr;
  OptionalInput quantScaleCkv;
  OptionalInput quantScaleCkr;
  OptionalInput smoothScalesCq;
  OptionalInput actualSeqLen;
  OptionalInput kNopeClipAlpha;
  double rmsnormEpsilonCq;
  double rmsnormEpsilonCkv;
  OptionalText cacheMode;
  int64_t weightQuantMode = 0;
  int64_t kvCacheQuantMode = 0;
  int64_t queryQuantMode = 0;
  int64_t ckvkrRepoMode = 0;
  int64_t quantScaleRepoMode = 0;
  int64_t tileSize = 0;
  double qcQrScale = 1;
  double kcScale = 1;
  Output queryOut;
  Output queryRopeOut;
  OptionalOutput dequantScaleQNopeOut;
  OptionalOutput queryNormOut;
  OptionalOutput dequantScaleQNormOut;
};

}  // namespace foothill::ops
