#pragma once

#include "ops/common/definition.h"

// The parameters that the versions of an operator share.
namespace foothill::ops {

struct StaticQuant {
  Input x;
  Input scale;
  OptionalInput offset;
  bool sqrtMode;
  Text roundMode;
  int32_t dstType;
  int32_t axis = -1;
  Output y;
};

struct DynamicQuant {
  Input x;
  OptionalInput smoothScales;
  OptionalInput groupIndex;
  int64_t dstType = -1;
  bool isSymmetrical = true;
  OptionalText quantMode;
  float dstTypeMax = 0;
  Output yOut;
  Output scaleOut;
  OptionalOutput offsetOut;
};

struct IntegerProduct {
  Input x1;
  Input x2;
  OptionalInput x1Scale;
  Input x2Scale;
  OptionalInput yScale;
  OptionalInput x1Offset;
  OptionalInput x2Offset;
  OptionalInput yOffset;
  OptionalInput bias;
  bool transposeX1;
  bool transposeX2;
  int64_t groupSize;
  Output out;
};

struct WeightQuantProduct {
  Input x;
  Input weight;
  Input antiquantScale;
  OptionalInput antiquantOffset;
  OptionalInput quantScale;
  OptionalInput quantOffset;
  OptionalInput bias;
  int antiquantGroupSize;
  int innerPrecise = 0;
  Output y;
};

}  // namespace foothill::ops
