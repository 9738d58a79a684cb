#pragma once

#include "ops/common/parameters.h"

// The parameters that the versions of a fused grouped product share.
namespace foothill::ops {

struct GatedExperts {
  Input x;
  OptionalInput weight;
  OptionalInputList weights;  // or weight
  OptionalInput weightScale;
  OptionalInputList weightScales;  // or weightScale
  OptionalInputList weightAssistMatrix;
  OptionalInput bias;
  OptionalInput offset;
  Input xScale;
  OptionalInput smoothScale;
  Input groupList;
  int64_t dequantMode = -1;
  int64_t dequantDtype = 0;
  int64_t quantMode = 0;
  int64_t groupListType = 0;
  OptionalIntArray tuningConfig;
  double limit = 0;
  Output output;
  Output outputScale;
  OptionalOutput outputOffset;
};

struct CombinedExperts {
  Input x1;  // or x
  Input x2;  // or w
  Input scale;
  OptionalInput bias;
  OptionalInput offset;
  OptionalInput antiquantScale;
  OptionalInput antiquantOffset;
  OptionalInput pertokenScale;
  Input groupList;
  OptionalInput sharedInput;
  OptionalInput logit;
  OptionalInput rowIndex;
  int64_t dtype;
  float sharedInputWeight;
  int64_t sharedInputOffset;
  bool transposeX1;  // or transposeX
  bool transposeX2;  // or transposeW
  int64_t groupListType;
  OptionalIntArray tuningConfig;
  Output out;  // or y
};

struct QuantisingProduct {
  Input x;
  Input weight;
  Input weightScale;
  OptionalInput groupList;
  OptionalInput bias;
  OptionalInput xScale;
  OptionalInput xOffset;
  OptionalInput smoothScale;
  OptionalText xQuantMode;
  bool transposeWeight;
  Output out;
};

}  // namespace foothill::ops
