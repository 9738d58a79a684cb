#include "math/bytes.h"

#include "ir/layout.h"
#include "math/axis.h"
#include "math/pointwise.h"

namespace foothill {
namespace {

DType integerOfSameSize(DType dtype) { return sizeOf(dtype) == 2 ? DType::kI16 : DType::kI32; }

Value shiftsOfBytes(Graph& g, DType dtype) { return iota(g, sizeOf(dtype), DType::kI32) * 8; }

}  // namespace

Value asBytes(Value x) {
  const Value bits = cast(bitcast(x, integerOfSameSize(x.dtype())), DType::kI32);
  return flatten(cast(unsqueeze(bits, -1) >> shiftsOfBytes(*x.graph, x.dtype()), DType::kI8), -2, -1);
}

Value fromBytes(Value bytes, DType dtype) {
  const int64_t size = sizeOf(dtype);
  const Value apart = cast(splitAxis(bytes, -1, Shape{bytes.extent(-1) / size, size}), DType::kI32) & UINT8_MAX;
  const Value bits = pick(sum(apart << shiftsOfBytes(*bytes.graph, dtype), -1), -1, 0);
  return bitcast(cast(bits, integerOfSameSize(dtype)), dtype);
}

}  // namespace foothill
