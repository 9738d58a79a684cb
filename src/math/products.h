#pragma once

#include "ir/graph.h"

namespace foothill {

// a b + bias, for a of [..., M, K] and b of [..., K, N]. Each may have any strides, and leading axes broadcast.
// F16, BF16 and F32 mix freely and need no cast; with any other type, all share it.
Value matmul(Value a, Value b, DType result, Value bias = {});

// As the node QuantMatmul has them.
struct QuantizedMatrix {
  Value codes;
  FoothillPairs pairs;
  Value scale;
  Value offset;  // may be absent
  int64_t group;
};
Value matmul(Value x, const QuantizedMatrix& weights, DType result, Value bias = {});

// A factor of a product as the matrix unit of the graph's chip would round it under this cubeMathType: F32 to F16 under
// 2, and to HF32 under 1 and 3. Without a chip profile it is x itself.
Value roundedForCube(Value x, int8_t cubeMathType);

}  // namespace foothill
