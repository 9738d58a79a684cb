// Functions of each member of one list.
#include "math/norms.h"
#include "ops/common/members.h"

namespace foothill::ops {
namespace {

void applyToEach(Graph& g, InputList x, OutputList out, Value (*function)(Value), DTypeSet dtypes = kSingleOrHalf) {
  forEach(g, dtypes, {&x}, {}, out, [&](const Members& each) { return function(each.x); });
}

constexpr auto kRoundByMode = [](const Members& each) {
  const Value x = each.x;
  if (isInteger(x.dtype())) return x;
  const Value whole = trunc(x);
  const Value fraction = x - whole;
  const Value away = whole + sign(x);
  const Value byMode[] = {round(x), floor(x),
                          ceil(x),  where(abs(fraction) >= 0.5, away, whole),
                          whole,    where((abs(fraction) > 0) & equal(whole % 2, 0), away, whole),
                          fraction};
  const void* known = each.factor.data().constant;
  Value result = byMode[0];
  for (int mode = 2; mode <= 7; ++mode) {
    if (known == nullptr) result = where(equal(each.factor, mode), byMode[mode - 1], result);
    if (known != nullptr && Scalar(x.dtype(), known).real() == mode) result = byMode[mode - 1];
  }
  return result;
};

constexpr DTypeSet kRoundable = kSingleOrHalf | DTypeSet{DType::kI16};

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

void aclnnForeachRoundOffNumber(Graph& g, InputList x, Input roundMode, OutputList out) {
  forEach(g, kRoundable, {&x}, roundMode, out, kRoundByMode);
}

void aclnnForeachRoundOffNumberV2(Graph& g, InputList x, ScalarInput roundMode, OutputList out) {
  forEach(g, kRoundable, {&x}, roundMode, out, kRoundByMode);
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
    storeMember(g, g.load(x[member]), out[member]);
  }
}

void aclnnForeachZeroInplace(Graph& g, OutputList x) {
  requireAlike(kNumbers, {&x});
  for (Output member : x) g.store(g.constant(0, member.dtype()), member);
}

}  // namespace foothill::ops
