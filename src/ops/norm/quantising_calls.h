#pragma once

#include "ops/common/parameters.h"

// The parameters that the versions of a quantising norm share.
namespace foothill::ops {

struct QuantisedNorm {
  Input x;
  Input gamma;
  OptionalInput beta;
  Input scale;
  OptionalInput offset;
  double epsilon;
  bool divMode = true;
  bool outputRstd = false;
  Output y;
  OptionalOutput rstd;
};

struct QuantisedNormOfSum {
  Input x1;
  Input x2;
  Input gamma;
  Input scales1;
  OptionalInput scales2;
  OptionalInput zeroPoints1;
  OptionalInput zeroPoints2;
  OptionalInput beta;
  int64_t axis;
  double epsilon;
  bool divMode;
  Output y1Out;
  OptionalOutput y2Out;
  OptionalOutput xOut;
  OptionalOutput rmsNormOut;
};

}  // namespace foothill::ops
