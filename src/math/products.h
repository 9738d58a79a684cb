#pragma once

#include "ir/graph.h"

namespace foothill {

// a b + bias, for a of [..., M, K] and b of [..., K, N]. Each may have any strides, and leading axes broadcast.
// F16, BF16 and F32 mix freely and need no cast; with any other type, all share it.
Value matmul(Value a, Value b, DType result, Value bias = {});

// As the node QuantMatmul has them, perhaps with leading axes. Without a scale, the codes are the values.
struct QuantizedMatrix {
  Value codes;
  FoothillPairs pairs = FOOTHILL_PAIRS_NONE;
  Value scale;
  Value offset;  // may be absent
  int64_t group = 1;

  int64_t rows() const { return codes.extent(-2) * (pairs == FOOTHILL_PAIRS_DOWN ? 2 : 1); }
  int64_t columns() const { return codes.extent(-1) * (pairs == FOOTHILL_PAIRS_ACROSS ? 2 : 1); }
};
Value matmul(Value x, const QuantizedMatrix& weights, DType result, Value bias = {});

// What becomes of a sum s: (s + sumBias) * columnScale * rowScale + bias. Each broadcasts, and any may be absent.
struct Scaling {
  Value sumBias;
  Value columnScale;
  Value rowScale;
  Value bias;

  bool onlyAdds() const { return !sumBias && !columnScale && !rowScale; }
};
// sumBias is added in the type of the sums, and the rest is in F32.
Value scaledSums(Value sums, const Scaling& scaling);

// Whether the sums are exact, in I32. Any other codes are multiplied as floats.
inline bool multipliesIntegers(Value x, const QuantizedMatrix& weights) {
  return x.dtype() == DType::kI8 && weights.codes.dtype() == DType::kI8 && !weights.scale;
}
// In a type that products read, and that holds each value of a byte.
Value asFloatFactor(Value x);
// scaledSums of x weights. The result is F16, BF16 or F32, or I32 for unscaled sums of integers.
Value scaledMatmul(Value x, const QuantizedMatrix& weights, const Scaling& scaling, DType result);

// A factor of a product as the matrix unit of the graph's chip would round it under this cubeMathType: F32 to F16 under
// 2, and to HF32 under 1 and 3. Without a chip profile it is x itself.
Value roundedForCube(Value x, int8_t cubeMathType);

}  // namespace foothill
