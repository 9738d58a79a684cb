#include "abi/atb/forms/steps.h"

#include <acl/acl_base.h>

#include "math/norms.h"
#include "ops/common/elements.h"
#include "ops/common/row_codes.h"

namespace foothill::abi::forms {

bool liesInPieces(ops::Input x) { return x.rank() == 4 && x.view().format == ACL_FORMAT_FRACTAL_NZ; }

Shape matricesShapeOf(ops::Input x) {
  const Dims shape = x.shape();
  return x.rank() == 4 ? Shape{shape[0], shape[2], elementCount(Shape{shape[1], shape[3]})} : Shape(shape);
}

Value loadMatrices(Graph& g, ops::Input x) {
  return x.rank() == 4 ? flatten(transpose(g.load(x), 1, 2), 2, 3) : g.load(x);
}

Value loadVector(Graph& g, ops::Input x, int64_t count) {
  ops::require::countIs(x, count);
  return reshape(g.load(x), Shape{count});
}

Value normalised(Value x, ops::Input gamma, ops::OptionalInput beta, double epsilon) {
  const auto row = [&](ops::Input factors) {
    ops::require::dtypeIn(kSingleOrHalf, factors);
    return loadVector(*x.graph, factors, x.extent(-1));
  };
  const Value scaled = rmsNorm(wide(x), 1, row(gamma), epsilon).values;
  return beta ? scaled + wide(row(beta)) : scaled;
}

Value quantisedPerTensor(Value x, ops::Input scale, ops::OptionalInput offset) {
  ops::require::dtypeIn(kSingleOrHalf, scale);
  if (offset) ops::require::dtypeIn({DType::kI8}, offset);
  const auto number = [&](ops::Input one) { return one ? cast(loadVector(*x.graph, one, 1), DType::kF32) : Value(); };
  return quantized(x, number(scale), number(offset), DType::kI8);
}

RowCodes quantisedPerRow(Value x) {
  const Value scales = ops::rowPeaks(x) / largestCode(DType::kI8);
  return {quantized(x, scales, {}, DType::kI8), scales};
}

void requireRotaryParts(const char* name, int64_t parts) {
  if (parts < 2 || parts % 2 != 0) refuse("{} is {}, but must be even and positive", name, parts);
}

}  // namespace foothill::abi::forms
