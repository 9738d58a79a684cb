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
  OptionalInput x3;
  OptionalText fusedOpType;
  bool transposeX1 = false;
  bool transposeX2 = false;
  int64_t groupSize;
  OptionalIntArray dims;
  bool keepDims = false;
  Output out;  // or yRef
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

struct PermutedProduct {
  Input x1;
  Input x2;
  OptionalInput bias;
  OptionalInput x1Scale;
  Input x2Scale;
  int32_t dtype;
  int64_t groupSize;
  IntArray permX1;
  IntArray permX2;
  IntArray permY;
  int32_t batchSplitFactor;
  Output out;
};

struct PreparedWeights {
  Input weight;
  Input weightScale;
  OptionalInput weightOffset;
  OptionalInput bias;
  DType xDtype;
  DType xScaleDtype;
  int64_t kGroupSize;
  Output outWeight;
  Output outWeightScale;
  OptionalOutput outWeightOffset;
  OptionalOutput outBias;
};

struct QuantisedConvolution {
  Input input;
  Input weight;
  OptionalInput bias;
  Input scale;
  OptionalInput offset;
  IntArray stride;
  IntArray padding;
  IntArray dilation;
  bool transposed;
  OptionalIntArray outputPadding;
  int64_t groups;
  int32_t offsetx;
  OptionalText roundMode;
  Output output;
};

}  // namespace foothill::ops
