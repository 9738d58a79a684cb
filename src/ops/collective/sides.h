#pragma once

#include "ops/collective/calls.h"
#include "ops/common/codes.h"

// The product that each rank computes for itself.
namespace foothill::ops {

// The values of the parameters that end in QuantMode.
enum ScaleMode { kUnscaled = 0, kPerTensor = 1, kPerColumn = 2, kPerRow = 3, kDynamicPerRow = 7 };

// The left side, which may travel between ranks.
struct LeftSide {
  Value codes;  // a matrix
  Value scale;  // [rows, 1], or absent
};

// x1, with its leading axes as one.
Value loadLeftMatrix(Graph& g, const SharedProduct& call);
// That with x1Scale. Refuses dtypes and scales that do not go with x1.
LeftSide loadLeftSide(Graph& g, const SharedProduct& call);
// x2Scale * left.scale * (left x2 + bias), or with antiquantScale left ((x2 + offset) * scale) + bias.
Value timesRightSide(const LeftSide& left, const SharedProduct& call, DType result);

}  // namespace foothill::ops
