// The activations that models spend time in, as composites.
#include <numbers>

#include "math/pointwise.h"

namespace foothill {
namespace {

Value activation(FoothillOp op, Value input, Value (*definition)(Value)) {
  const auto formula = [&] { return cast(definition(wide(input)), input.dtype()); };
  if (!kSingleOrHalf.contains(input.dtype())) return formula();
  return composite(op, {input}, {input.dtype(), input.shape()}, {}, formula);
}

}  // namespace

Value sigmoid(Value x) {
  return activation(FOOTHILL_OP_SIGMOID, x, [](Value y) { return 1 / (1 + exp(-y)); });
}

Value silu(Value x) {
  return activation(FOOTHILL_OP_SILU, x, [](Value y) { return y / (1 + exp(-y)); });
}

Value normalCdf(Value x) {
  return activation(FOOTHILL_OP_NORMAL_CDF, x, [](Value y) { return 0.5 * erfc(y * (-1 / std::numbers::sqrt2)); });
}

Value gelu(Value x) {
  return activation(FOOTHILL_OP_GELU, x, [](Value y) { return y * normalCdf(y); });
}

Value geluTanh(Value x) {
  return activation(FOOTHILL_OP_GELU_TANH, x,
                    [](Value y) { return y / (1 + exp(y * (-kGeluLinear - kGeluCubic * square(y)))); });
}

Value softplus(Value x) {
  const Value y = wide(x);
  return cast(relu(y) + log1p(exp(-abs(y))), x.dtype());
}

}  // namespace foothill
