#include "ops/lerp.h"

#include "ops/elementwise.h"

namespace foothill::ops {

void lerp(Graph& g, Input self, Input end, Input weight, Output out) {
  check::dtypeIn(kSingleOrHalf, self);
  check::sameDType(end, self);
  check::sameDType(weight, self);
  check::sameDType(out, self);
  check::broadcastsTo(out, self, end, weight);
  if (out.empty()) return;

  store(g, g.elementwise(FOOTHILL_OP_LERP, {g.contiguous(self), g.contiguous(end), g.contiguous(weight)}), out);
}

void lerps(Graph& g, Input self, Input end, ScalarInput weight, Output out) {
  check::dtypeIn(kSingleOrHalf, self);
  check::sameDType(end, self);
  check::dtypeIn(kReals, weight);
  check::dtypeIn(kFloats, out);
  check::broadcastsTo(out, self, end);
  if (out.empty()) return;

  const Value w = g.constant(weight, DType::kF32);
  store(g, g.elementwise(FOOTHILL_OP_LERP, {g.contiguous(self), g.contiguous(end), w}), out);
}

}  // namespace foothill::ops
