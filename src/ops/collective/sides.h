#pragma once

#include "ops/collective/calls.h"
#include "ops/common/scaled_blocks.h"

// The product that each rank computes for itself.
namespace foothill::ops {

// The values of the parameters that end in QuantMode.
enum ScaleMode { kUnscaled = 0, kPerTensor = 1, kPerColumn = 2, kPerRow = 3, kMx = 6, kDynamicPerRow = 7 };

// The left side, as matrices that may travel between ranks.
struct LeftSide {
  Value codes;
  Value scale = {};   // [rows, 1], or absent
  Value values = {};  // in place of both, if the scale is for blocks
};

// Refuses a scale that is not of the kind that the parameter `name` says.
void requireScaleMode(const char* name, int64_t mode, OptionalInput scale);
// Of codes that have travelled. torch_npu leaves that output out as a tensor of shape [0].
void storeReceived(Value codes, OptionalOutput out);

// x1, with its leading axes as one.
Value loadLeftMatrix(Graph& g, const SharedProduct& call);
// That with x1Scale. Refuses dtypes and scales that do not go with x1.
LeftSide loadLeftSide(Graph& g, const SharedProduct& call);
// x2Scale * left.scale * (left x2 + bias). Scales for blocks, and antiquantScale, come before the bias.
Value timesRightSide(const LeftSide& left, const SharedProduct& call, DType result);

}  // namespace foothill::ops
