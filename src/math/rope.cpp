#include "math/rope.h"

#include "ir/layout.h"
#include "math/pointwise.h"

namespace foothill {

Value quarterTurn(Value x, int64_t span) {
  if (x.count() == 0) return x;
  const Value runs = splitAxis(x, -1, Shape{x.extent(-1) / (2 * span), 2, span});
  return reshape(concat({-slice(runs, -2, 1, 1), slice(runs, -2, 0, 1)}, -2), x.shape());
}

Value rope(Value x, Value cos, Value sin, int64_t span) {
  return composite(FOOTHILL_OP_ROPE, {x, cos, sin}, {x.dtype(), x.shape()}, {span},
                   [&] { return cast(wide(x) * wide(cos) + quarterTurn(wide(x), span) * wide(sin), x.dtype()); });
}

Value ropeOfFirst(Value x, Value cos, Value sin, int64_t span) {
  const int64_t length = cos.extent(-1);
  if (length == x.extent(-1)) return rope(x, cos, sin, span);
  return concat({rope(slice(x, -1, 0, length), cos, sin, span), slice(x, -1, length, x.extent(-1) - length)}, -1);
}

Value evensFirst(Value x) { return reshape(transpose(splitAxis(x, -1, Shape{x.extent(-1) / 2, 2})), x.shape()); }

}  // namespace foothill
