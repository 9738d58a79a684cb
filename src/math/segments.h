#pragma once

#include "math/products.h"

// Work on consecutive segments of an axis, whose ends are data: I64 of rank 1, with at least one element. An end below
// the one before it or past the axis is a fault. A segment may be empty, and places after the last belong to none.
namespace foothill {

// For each of `extent` places, the number of its segment; after the last, the number of segments.
Value segmentOfEach(Value ends, int64_t extent);

// Matrices of one shape, [count, K, N]. Their scales and offsets have that first axis too.
struct MatrixStack {
  QuantizedMatrix matrices;
  // If the codes hold only the first matrix, those of the others, each with a first axis of 1.
  std::span<const Value> moreCodes;
};

// Each segment of the rows of x: [M, K], times its own matrix, as in scaledMatmul. That is the matrix of its number, or
// the one that `choices` names. The scaling is [count, 1, N] or [count, 1, 1], but for the rowScale. Other rows give
// zeros.
Value matmulByRows(Value x, Value ends, Value choices, const MatrixStack& stack, const Scaling& scaling, DType result);

// [segments, M, N]: the product of a: [M, K] and b: [K, N] over each segment of K. Both are I8 and the result I32, or
// each is any of F16, BF16 and F32.
Value matmulByDepth(Value a, Value b, Value ends, DType result);

}  // namespace foothill
