#pragma once

#include "ops/common/parameters.h"

// The parameters that the versions of a quantising SwiGLU share.
namespace foothill::ops {

struct RequantisedSwiglu {
  Input x;
  OptionalInput weightScale;
  OptionalInput activationScale;
  OptionalInput bias;
  OptionalInput quantScale;
  OptionalInput quantOffset;
  OptionalInput groupIndex;
  bool activateLeft;
  OptionalText quantMode;
  int64_t dstType = -1;
  OptionalText roundMode;
  int64_t activateDim = -1;
  int64_t swigluMode = 0;
  double clampLimit = 0;
  double gluAlpha = 0;
  double gluBias = 0;
  Output yOut;
  Output scaleOut;
};

struct QuantisedSwiglu {
  Input x;
  OptionalInput smoothScales;
  OptionalInput offsets;
  OptionalInput groupIndex;
  bool activateLeft;
  OptionalText quantMode;
  int64_t groupListType = 0;
  int64_t dstType = static_cast<int64_t>(DType::kI8);
  Output yOut;
  Output scaleOut;
};

}  // namespace foothill::ops
