// Functions of each member of one list.
#include "math/norms.h"
#include "ops/common/members.h"
#include "ops/foreach/rules.h"

namespace foothill::ops {
namespace {

constexpr Rules kFunctionOfList{kFunction, {rule::like(kListsOfFloats)}};

void applyToEach(Graph& g, InputList x, OutputList out, Value (*function)(Value)) {
  forEach(g, {&x}, {}, out, [&](const Members& each) { return function(each.x); });
}

void checkConversionOnChips(Input from, Output to) {
  const bool converts =
      (from.dtype() == DType::kF32 && isHalf(to.dtype())) || (isHalf(from.dtype()) && to.dtype() == DType::kF32);
  if (!converts) require::sameDType(to, from);
}

}  // namespace

extern constexpr Rules aclnnForeachAcosRules = kFunctionOfList;
void aclnnForeachAcos(Graph& g, InputList x, OutputList out) { applyToEach(g, x, out, acos); }

extern constexpr Rules aclnnForeachAsinRules = kFunctionOfList;
void aclnnForeachAsin(Graph& g, InputList x, OutputList out) { applyToEach(g, x, out, asin); }

extern constexpr Rules aclnnForeachAtanRules = kFunctionOfList;
void aclnnForeachAtan(Graph& g, InputList x, OutputList out) { applyToEach(g, x, out, atan); }

extern constexpr Rules aclnnForeachCosRules = kFunctionOfList;
void aclnnForeachCos(Graph& g, InputList x, OutputList out) { applyToEach(g, x, out, cos); }

extern constexpr Rules aclnnForeachCoshRules = kFunctionOfList;
void aclnnForeachCosh(Graph& g, InputList x, OutputList out) { applyToEach(g, x, out, cosh); }

extern constexpr Rules aclnnForeachErfRules = kFunctionOfList;
void aclnnForeachErf(Graph& g, InputList x, OutputList out) { applyToEach(g, x, out, erf); }

extern constexpr Rules aclnnForeachErfcRules = kFunctionOfList;
void aclnnForeachErfc(Graph& g, InputList x, OutputList out) { applyToEach(g, x, out, erfc); }

extern constexpr Rules aclnnForeachExpRules = kFunctionOfList;
void aclnnForeachExp(Graph& g, InputList x, OutputList out) { applyToEach(g, x, out, exp); }

extern constexpr Rules aclnnForeachExpm1Rules = kFunctionOfList;
void aclnnForeachExpm1(Graph& g, InputList x, OutputList out) { applyToEach(g, x, out, expm1); }

extern constexpr Rules aclnnForeachLogRules = kFunctionOfList;
void aclnnForeachLog(Graph& g, InputList x, OutputList out) { applyToEach(g, x, out, log); }

extern constexpr Rules aclnnForeachLog10Rules = kFunctionOfList;
void aclnnForeachLog10(Graph& g, InputList x, OutputList out) { applyToEach(g, x, out, log10); }

extern constexpr Rules aclnnForeachLog1pRules = kFunctionOfList;
void aclnnForeachLog1p(Graph& g, InputList x, OutputList out) { applyToEach(g, x, out, log1p); }

extern constexpr Rules aclnnForeachLog2Rules = kFunctionOfList;
void aclnnForeachLog2(Graph& g, InputList x, OutputList out) { applyToEach(g, x, out, log2); }

extern constexpr Rules aclnnForeachSigmoidRules = kFunctionOfList;
void aclnnForeachSigmoid(Graph& g, InputList x, OutputList out) { applyToEach(g, x, out, sigmoid); }

extern constexpr Rules aclnnForeachSinRules = kFunctionOfList;
void aclnnForeachSin(Graph& g, InputList x, OutputList out) { applyToEach(g, x, out, sin); }

extern constexpr Rules aclnnForeachSinhRules = kFunctionOfList;
void aclnnForeachSinh(Graph& g, InputList x, OutputList out) { applyToEach(g, x, out, sinh); }

extern constexpr Rules aclnnForeachSqrtRules = kListsOfFloats;
void aclnnForeachSqrt(Graph& g, InputList x, OutputList out) { applyToEach(g, x, out, sqrt); }

extern constexpr Rules aclnnForeachTanRules = kFunctionOfList;
void aclnnForeachTan(Graph& g, InputList x, OutputList out) { applyToEach(g, x, out, tan); }

extern constexpr Rules aclnnForeachTanhRules = kFunctionOfList;
void aclnnForeachTanh(Graph& g, InputList x, OutputList out) { applyToEach(g, x, out, tanh); }

extern constexpr Rules aclnnForeachAbsRules = kListsOfNumbers;
void aclnnForeachAbs(Graph& g, InputList x, OutputList out) { applyToEach(g, x, out, abs); }

extern constexpr Rules aclnnForeachSignRules{
    kExact,
    {rule::dtypes("x", {.any = kListNumbers, .chips = kSingleOrHalf | kIndices | DTypeSet{DType::kI8}}),
     rule::like(kAlikeLists)}};
void aclnnForeachSign(Graph& g, InputList x, OutputList out) { applyToEach(g, x, out, sign); }

extern constexpr Rules aclnnForeachNegRules = kListsOfNumbers;
void aclnnForeachNeg(Graph& g, InputList x, OutputList out) {
  applyToEach(g, x, out, [](Value each) { return -each; });
}

extern constexpr Rules aclnnForeachReciprocalRules = kListsOfFloats;
void aclnnForeachReciprocal(Graph& g, InputList x, OutputList out) {
  applyToEach(g, x, out, [](Value each) { return 1 / each; });
}

extern constexpr Rules aclnnForeachNormRules{kAccumulated, {rule::like(kListsOfFloats)}};
void aclnnForeachNorm(Graph& g, InputList x, ScalarInput scalar, OutputList out) {
  // A 950 would take any other order for 2.
  if (g.chip() == Chip::k950 && scalar.real() != 1 && scalar.real() != 2 && scalar.real() != kNoLimit) {
    refuse("scalar is {}, but must be 1, 2 or infinity", scalar.real());
  }
  for (Output member : out) require::oneElement(member);
  forEach(g, {&x}, scalar, out,
          [&](const Members& each) { return vectorNorm(each.x, scalar.real(), Axes::all(each.x.rank())); });
}

extern constexpr Rules aclnnForeachCopyRules{kExact, {rule::dtypes("x out", {.any = kNumbers, .chips = kReals})}};
void aclnnForeachCopy(Graph& g, InputList x, OutputList out) {
  require::sameSize(out, x);
  for (int member = 0; member < x.count(); ++member) {
    if (g.chip() != Chip::kAny) checkConversionOnChips(x[member], out[member]);
    if (out[member].count() == x[member].count()) {
      storeMember(g, g.load(x[member]), out[member]);
    } else {
      require::broadcastsTo(out[member], out[member], x[member]);
      g.store(g.load(x[member]), out[member]);
    }
  }
}

extern constexpr Rules aclnnForeachZeroInplaceRules{
    kExact, {rule::dtypes("x", {.any = kNumbers, .chips = kListNumbersByChip.ascend910B}), rule::sameDType("x")}};
void aclnnForeachZeroInplace(Graph& g, OutputList x) {
  for (Output member : x) {
    member.checkRank();
    g.store(g.constant(0, member.dtype()), member);
  }
}

}  // namespace foothill::ops
