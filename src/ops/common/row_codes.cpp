#include "ops/common/row_codes.h"

#include "math/axis.h"

namespace foothill::ops {

Value loadRowFactors(Graph& g, OptionalInput factors, Dims shape) {
  if (!factors) return {};
  const Value values = g.load(factors, DType::kF32);
  if (factors.count() == elementCount(shape)) return reshape(values, shape);
  if (factors.count() != 1 && factors.count() != shape[shape.size() - 1]) {
    refuse("{} has shape {}, but must have one element, or as many as {}", factors.name(), factors.shape(), shape);
  }
  return flatten(values);
}

Value rescaled(Value x, Value scale, Value offset, bool divides) {
  if (scale) x = divides ? x / scale : x * scale;
  return offset ? x + offset : x;
}

Value rowPeaks(Value x) { return x.extent(-1) == 0 ? sum(x, -1) : amax(abs(x), -1); }

void storeRowScales(Value scales, Output out) {
  require::shapeIs(out, scales.shape().part(0, scales.rank() - 1));
  scales.graph->store(reshape(scales, out.shape()), out);
}

Value scaledByRows(Value x, DType codes, Output scaleOut) {
  const Value scales = rowPeaks(x) / largestCode(codes);
  storeRowScales(scales, scaleOut);
  return x / scales;
}

}  // namespace foothill::ops
