#pragma once

#include "ops/common/definition.h"

namespace foothill::ops {

struct DeformableCall {
  Input x;
  Input weight;
  Input offset;
  OptionalInput bias;
  IntArray kernelSize;
  IntArray stride;
  IntArray padding;
  IntArray dilation;
  int64_t groups;
  int64_t deformableGroups;
  bool modulated;
  Output out;
  OptionalOutput deformOut;
};

struct DeformableBackwardCall {
  Input x;  // or input
  Input gradOutput;
  Input offsetOut;
  Input weight;
  Input offset;
  IntArray kernelSize;
  IntArray stride;
  IntArray padding;
  IntArray dilation;
  int64_t groups;
  int64_t deformableGroups;
  bool modulated;
  OptionalOutput gradInput;
  OptionalOutput gradWeight;
  OptionalOutput gradOffset;
  OptionalOutput gradBias;
};

}  // namespace foothill::ops
