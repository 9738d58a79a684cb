#pragma once

#include "ops/common/scaled_blocks.h"

// The parameters that the quantisers of blocks share.
namespace foothill::ops {

struct MxQuant {
  Input x;
  OptionalInput groupIndex;
  int64_t axis = -1;
  OptionalText roundMode;
  int64_t dstType;
  int64_t blocksize = kMxBlock;
  int64_t scaleAlg = 0;
  double dstTypeMax = 0;
  double maxLowBound = 0;
  Output y;        // or yOut
  Output mxscale;  // or mxscaleOut
};

struct MxQuantBothWays {
  Input x;
  OptionalInput yGrad;
  OptionalInput groupIndex;
  bool activateLeft = true;
  OptionalText roundMode;
  int64_t dstType;
  int64_t scaleAlg;
  double dstTypeMax = 0;
  Output y1Out;
  Output mxscale1Out;
  Output y2Out;
  Output mxscale2Out;
};

struct MxQuantOfNorm {
  Input x;  // or x1
  OptionalInput x2;
  Input gamma;
  OptionalInput beta;
  double epsilon;
  int64_t scaleAlg;
  OptionalText roundMode;
  int64_t dstType;
  bool outputRstd;
  Output yOut;
  OptionalOutput xOut;
  Output mxscaleOut;
  OptionalOutput rstdOut;
};

struct MxQuantOfSwiglu {
  Input x;
  OptionalInput groupIndex;
  int64_t activateDim;
  bool activateLeft;
  int64_t swigluMode;
  double clampLimit;
  double gluAlpha;
  double gluBias;
  int64_t groupMode;
  int64_t axis;
  int64_t dstType;
  OptionalText roundMode;
  int64_t scaleAlg;
  double dstTypeMax;  // or maxDtypeValue
  Output yOut;
  Output mxscaleOut;
};

struct BlockQuant {
  Input x;
  OptionalInput groupList;
  double minScale;
  OptionalText roundMode;
  int64_t dstType;
  int64_t rowBlockSize;
  int64_t colBlockSize;
  int64_t groupListType = 0;
  double dstTypeMax = 0;
  Output yOut;
  Output scaleOut;
};

struct GroupQuantOfSwiglu {
  Input x;
  OptionalInput weight;
  OptionalInput groupIndex;
  OptionalInput scale;
  int64_t dstType;
  int64_t quantMode;
  int64_t blockSize;
  bool roundScale;
  double clampLimit;
  double dstTypeMax;
  bool outputOrigin;
  Output yOut;
  Output yScaleOut;
  OptionalOutput yOriginOut;
};

}  // namespace foothill::ops
