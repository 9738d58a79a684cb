// Functions of each member of one list.
#include "math/norms.h"
#include "ops/common/members.h"

namespace foothill::ops {
namespace {

void applyToEach(Graph& g, InputList x, OutputList out, Value (*function)(Value), DTypeSet dtypes = kSingleOrHalf) {
  forEach(g, dtypes, {&x}, {}, out, [&](const Members& each) { return function(each.x); });
}

}  // namespace

void aclnnForeachAcos(Graph& g, InputList x, OutputList out) { applyToEach(g, x, out, acos); }
void aclnnForeachAsin(Graph& g, InputList x, OutputList out) { applyToEach(g, x, out, asin); }
void aclnnForeachAtan(Graph& g, InputList x, OutputList out) { applyToEach(g, x, out, atan); }
void aclnnForeachCos(Graph& g, InputList x, OutputList out) { applyToEach(g, x, out, cos); }
void aclnnForeachCosh(Graph& g, InputList x, OutputList out) { applyToEach(g, x, out, cosh); }
void aclnnForeachErf(Graph& g, InputList x, OutputList out) { applyToEach(g, x, out, erf); }
void aclnnForeachErfc(Graph& g, InputList x, OutputList out) { applyToEach(g, x, out, erfc); }
void aclnnForeachExp(Graph& g, InputList x, OutputList out) { applyToEach(g, x, out, exp); }
void aclnnForeachExpm1(Graph& g, InputList x, OutputList out) { applyToEach(g, x, out, expm1); }
void aclnnForeachLog(Graph& g, InputList x, OutputList out) { applyToEach(g, x, out, log); }
void aclnnForeachLog10(Graph& g, InputList x, OutputList out) { applyToEach(g, x, out, log10); }
void aclnnForeachLog1p(Graph& g, InputList x, OutputList out) { applyToEach(g, x, out, log1p); }
void aclnnForeachLog2(Graph& g, InputList x, OutputList out) { applyToEach(g, x, out, log2); }
void aclnnForeachSigmoid(Graph& g, InputList x, OutputList out) { applyToEach(g, x, out, sigmoid); }
void aclnnForeachSin(Graph& g, InputList x, OutputList out) { applyToEach(g, x, out, sin); }
void aclnnForeachSinh(Graph& g, InputList x, OutputList out) { applyToEach(g, x, out, sinh); }
void aclnnForeachSqrt(Graph& g, InputList x, OutputList out) { applyToEach(g, x, out, sqrt); }
void aclnnForeachTan(Graph& g, InputList x, OutputList out) { applyToEach(g, x, out, tan); }
void aclnnForeachTanh(Graph& g, InputList x, OutputList out) { applyToEach(g, x, out, tanh); }
void aclnnForeachAbs(Graph& g, InputList x, OutputList out) { applyToEach(g, x, out, abs, kForeachNumbers); }
void aclnnForeachSign(Graph& g, InputList x, OutputList out) { applyToEach(g, x, out, sign, kForeachNumbers); }

void aclnnForeachNeg(Graph& g, InputList x, OutputList out) {
  applyToEach(
      g, x, out, [](Value each) { return -each; }, kForeachNumbers);
}

void aclnnForeachReciprocal(Graph& g, InputList x, OutputList out) {
  applyToEach(g, x, out, [](Value each) { return 1 / each; });
}

void aclnnForeachNorm(Graph& g, InputList x, ScalarInput scalar, OutputList out) {
  for (Output member : out) require::oneElement(member);
  forEach(g, kSingleOrHalf, {&x}, scalar, out,
          [&](const Members& each) { return vectorNorm(each.x, scalar.real(), Axes::all(each.x.rank())); });
}

void aclnnForeachCopy(Graph& g, InputList x, OutputList out) {
  require::sameSize(out, x);
  for (int member = 0; member < x.count(); ++member) {
    require::dtypeIn(kNumbers, x[member], out[member]);
    if (out[member].count() == x[member].count()) {
      storeMember(g, g.load(x[member]), out[member]);
    } else {
      require::broadcastsTo(out[member], out[member], x[member]);
      g.store(g.load(x[member]), out[member]);
    }
  }
}

void aclnnForeachZeroInplace(Graph& g, OutputList x) {
  requireAlike(kNumbers, {&x});
  for (Output member : x) g.store(g.constant(0, member.dtype()), member);
}

}  // namespace foothill::ops
