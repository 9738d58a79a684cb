#include "math/gates.h"

#include "base/error.h"
#include "ir/layout.h"
#include "math/pointwise.h"

namespace foothill {

Value swiglu(Value x, int axis, GateSide side, const std::optional<GateLimits>& limits) {
  if (x.extent(axis) % 2 != 0) refuse("x has shape {}, but must have an even extent on axis {}", x.shape(), axis);
  const Value rows = flatten(x, axis);
  const int64_t half = rows.extent(-1) / 2;
  const auto part = [&](bool first) {
    if (side == GateSide::kEven) return wide(slice(rows, -1, first ? 0 : 1, half, 2));
    return wide(slice(rows, -1, first ? 0 : half, half));
  };
  const Value gate = part(side != GateSide::kRight);
  const Value linear = part(side == GateSide::kRight);
  const Shape shape = spliced(x.shape(), axis, Shape{x.extent(axis) / 2});
  if (!limits) return reshape(silu(gate) * linear, shape);
  const Value capped = minimum(gate, limits->limit);
  return reshape(
      capped * sigmoid(capped * limits->alpha) * (clamp(linear, -limits->limit, limits->limit) + limits->bias), shape);
}

Value swigluGradient(Value gradient, Value x, bool activateLeft, double limit) {
  const int64_t half = gradient.extent(-1);
  const Value gate = wide(slice(x, -1, activateLeft ? 0 : half, half));
  const Value linear = wide(slice(x, -1, activateLeft ? half : 0, half));
  const bool held = limit > 0;
  Value ofGate = gradient * (held ? clamp(linear, -limit, limit) : linear) * siluSlope(gate);
  Value ofLinear = gradient * silu(held ? minimum(gate, limit) : gate);
  if (held) {
    ofGate = where(gate >= limit, 0, ofGate);
    ofLinear = where(abs(linear) >= limit, 0, ofLinear);
  }
  return activateLeft ? concat({ofGate, ofLinear}, -1) : concat({ofLinear, ofGate}, -1);
}

Value siluSlope(Value x) {
  const Value gate = sigmoid(x);
  return gate * (1 + x * (1 - gate));
}

}  // namespace foothill
