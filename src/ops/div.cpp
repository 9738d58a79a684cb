#include "ops/div.h"

#include "ops/elementwise.h"

namespace foothill::ops {
namespace {

// Whether it is the quotient that must be castable to out. Otherwise only the operands are, so out may be an integer.
constexpr PerChip<bool> kNeedsCastableQuotient{.any = false, .ascend910B = false, .ascend950 = true};

DType quotientType(DType operands) { return isFloating(operands) || isComplex(operands) ? operands : DType::kF32; }

}  // namespace

void div(Graph& g, Input self, Input other, Output out) {
  check::dtypeIn(kCore, self, other);
  check::dtypeIn(kNumbers, out);
  const DType operands = check::promotable(self, other);
  const DType common = quotientType(operands);
  check::castable(kNeedsCastableQuotient[g.chip()] ? common : operands, out);
  check::plainFormat(self, other, out);
  check::broadcastsTo(out, self, other);
  if (out.empty()) return;

  store(g, g.elementwise(FOOTHILL_OP_DIV, {load(g, self, common), load(g, other, common)}), out);
}

void divs(Graph& g, Input self, ScalarInput other, Output out) {
  check::dtypeIn(kCore, self, other);
  check::dtypeIn(kNumbers, out);
  // A complex scalar keeps its width here. A 16-bit quotient is left in F32.
  const DType common = promote(quotientType(self.dtype()), isComplex(other.dtype()) ? other.dtype() : DType::kF32);
  check::castable(kNeedsCastableQuotient[g.chip()] ? common : self.dtype(), out);
  check::plainFormat(self, out);
  check::sameShape(out, self);
  if (out.empty()) return;

  const Value x = common == DType::kF32 ? loadAsF32(g, self, out) : load(g, self, common);
  if (kSingleOrHalf.contains(self.dtype()) && isFloating(other.dtype())) {
    const Value reciprocal = g.constant(Scalar::ofDouble(1 / other.real()), common);
    return store(g, g.elementwise(FOOTHILL_OP_MUL, {x, reciprocal}), out);
  }
  store(g, g.elementwise(FOOTHILL_OP_DIV, {x, g.constant(other, common)}), out);
}

}  // namespace foothill::ops
