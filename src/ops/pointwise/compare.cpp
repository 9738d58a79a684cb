#include "ops/common/definition.h"
#include "ops/common/scalars.h"

namespace foothill::ops {
namespace {

struct Comparison {
  FoothillOp op;
  bool swapsOperands;

  bool operator==(const Comparison&) const = default;
};
constexpr Comparison kLt{FOOTHILL_OP_LESS, false};
constexpr Comparison kLe{FOOTHILL_OP_LESS_EQUAL, false};
constexpr Comparison kGt{FOOTHILL_OP_LESS, true};
constexpr Comparison kGe{FOOTHILL_OP_LESS_EQUAL, true};
constexpr Comparison kEq{FOOTHILL_OP_EQUAL, false};
constexpr Comparison kNe{FOOTHILL_OP_NOT_EQUAL, false};

constexpr DTypeSet kLeOn950 = kReals - DTypeSet{DType::kU32};
constexpr DTypeSet kLeOn910B = kLeOn950 - DTypeSet{DType::kU64};
constexpr DTypeSet kEqualityOn950 = kCore | DTypeSet{DType::kU64};

constexpr Rules kLtRules{
    kExact, {rule::dtypes("self other", kReals), rule::dtypes("out", {.any = kNumbers, .ascend910B = kReals})}};
constexpr Rules kLeRules{kExact,
                         {rule::dtypes("self other", {.any = kReals, .ascend910B = kLeOn910B, .ascend950 = kLeOn950}),
                          rule::dtypes("out", {.any = kNumbers, .ascend910B = kLeOn910B})}};
constexpr Rules kGtAndGeRules{kExact, {rule::dtypes("self other", kReals), rule::dtypes("out", kNumbers)}};
constexpr Rules kEqualityRules{
    kExact,
    {rule::dtypes("self other",
                  {.any = kEqualityOn950 | DTypeSet{DType::kU32}, .ascend910B = kCore, .ascend950 = kEqualityOn950}),
     rule::dtypes("out", {.any = kNumbers, .ascend910B = kCore})}};

// A tensor of rank 0 has a say only if it is of a higher category than the other, and then keeps its own width.
DType promoteWithRankZero(Input tensor, Input single, Chip chip) {
  const DType dtype = tensor.dtype();
  if (chip == Chip::k910B) require::promotable(tensor, single);
  if (chip == Chip::k950 && dtype == DType::kF16) require::dtypeIn(kReals, single);
  if (isFloating(dtype) || isComplex(dtype)) return promoteWithScalar(dtype, single.dtype());
  if (isComplex(single.dtype())) return single.dtype();
  return dtype == DType::kBool || isFloating(single.dtype()) ? require::promotable(tensor, single) : dtype;
}

DType promoteCompared(Input a, Input b, Chip chip) {
  if ((a.rank() == 0) == (b.rank() == 0)) return require::promotable(a, b);
  return a.rank() == 0 ? promoteWithRankZero(b, a, chip) : promoteWithRankZero(a, b, chip);
}

DType promoteCompared(Input self, ScalarInput other, Comparison comparison, Chip chip) {
  const bool takesDouble = comparison == kLe && chip != Chip::k950;
  if (takesDouble && kLargeUnsigned.contains(self.dtype()) && other.dtype() == DType::kF64) return DType::kF32;
  const bool meetsAnyScalar = chip != Chip::k910B || (isFloating(self.dtype()) && !comparison.swapsOperands);
  if (!meetsAnyScalar) require::promotableAsTensors(self, other);
  return require::promotable(self, other);
}

Value compared(Comparison comparison, Value a, Value b) {
  if (comparison.swapsOperands) std::swap(a, b);
  return a.graph->elementwise(comparison.op, {a, b}, DType::kBool);
}

// The answer for two numbers that differ.
int answerIf(bool selfIsLess, Comparison comparison) {
  if (comparison.op == FOOTHILL_OP_EQUAL) return 0;
  return comparison.op == FOOTHILL_OP_NOT_EQUAL || selfIsLess != comparison.swapsOperands ? 1 : 0;
}

// A 950 converts a scalar, or a tensor of rank 0, to the integer dtype of the tensor beside it.
bool wrapsComparedIntegers(const Graph& g) { return g.chip() == Chip::k950; }

// By their values, even where no dtype holds both.
Value comparedIntegers(Comparison comparison, Value a, Value b) {
  const bool hasU64 = a.dtype() == DType::kU64 || b.dtype() == DType::kU64;
  const DType promoted = promote(a.dtype(), b.dtype());
  const DType common = promoted != DType::kUndefined ? promoted : hasU64 ? DType::kU64 : DType::kI64;
  const Value answer = compared(comparison, cast(a, common), cast(b, common));
  if (!hasU64 || a.dtype() == b.dtype()) return answer;
  const bool selfIsLess = b.dtype() == DType::kU64;
  return where((selfIsLess ? a : b) < 0, answerIf(selfIsLess, comparison), answer);
}

void compareScalar(Graph& g, Input self, ScalarInput other, Comparison comparison, Output out) {
  const DType common = promoteCompared(self, other, comparison, g.chip());
  require::sameShape(out, self);
  if (out.empty()) return;

  const Value a = g.load(self, common);
  if (!fits(other, common) && !wrapsComparedIntegers(g)) {
    return g.store(g.constant(answerIf(fitOf(other, common) == Fit::kAbove, comparison), out.dtype()), out);
  }
  g.store(compared(comparison, a, g.constant(other, common)), out);
}

void compareTensor(Graph& g, Input self, Input other, Comparison comparison, Output out) {
  const DType common = promoteCompared(self, other, g.chip());
  require::broadcastsTo(out, self, other);
  if (out.empty()) return;

  const bool exact = isInteger(self.dtype()) && isInteger(other.dtype()) && !wrapsComparedIntegers(g);
  const Value a = g.load(self);
  const Value b = g.load(other);
  g.store(exact ? comparedIntegers(comparison, a, b) : compared(comparison, cast(a, common), cast(b, common)), out);
}

}  // namespace

extern constexpr Rules aclnnLtScalarRules = kLtRules;
void aclnnLtScalar(Graph& g, Input self, ScalarInput other, Output out) { compareScalar(g, self, other, kLt, out); }
void aclnnInplaceLtScalar(Graph& g, Output selfRef, ScalarInput other) { aclnnLtScalar(g, selfRef, other, selfRef); }

extern constexpr Rules aclnnLtTensorRules = kLtRules;
void aclnnLtTensor(Graph& g, Input self, Input other, Output out) { compareTensor(g, self, other, kLt, out); }
void aclnnInplaceLtTensor(Graph& g, Output selfRef, Input other) { aclnnLtTensor(g, selfRef, other, selfRef); }

extern constexpr Rules aclnnLeScalarRules = kLeRules;
void aclnnLeScalar(Graph& g, Input self, ScalarInput other, Output out) { compareScalar(g, self, other, kLe, out); }
void aclnnInplaceLeScalar(Graph& g, Output selfRef, ScalarInput other) { aclnnLeScalar(g, selfRef, other, selfRef); }

// The vendor has none, but on a 910B torch_npu then compares by another way.
extern constexpr Rules aclnnLessScalarRules{kExact, {rule::like(kLeRules)}, k950};
void aclnnLessScalar(Graph& g, Input self, ScalarInput other, Output out) { aclnnLeScalar(g, self, other, out); }

extern constexpr Rules aclnnLeTensorRules = kLeRules;
void aclnnLeTensor(Graph& g, Input self, Input other, Output out) { compareTensor(g, self, other, kLe, out); }
void aclnnInplaceLeTensor(Graph& g, Output selfRef, Input other) { aclnnLeTensor(g, selfRef, other, selfRef); }

extern constexpr Rules aclnnGtScalarRules = kGtAndGeRules;
void aclnnGtScalar(Graph& g, Input self, ScalarInput other, Output out) { compareScalar(g, self, other, kGt, out); }
void aclnnInplaceGtScalar(Graph& g, Output selfRef, ScalarInput other) { aclnnGtScalar(g, selfRef, other, selfRef); }

extern constexpr Rules aclnnGtTensorRules = kGtAndGeRules;
void aclnnGtTensor(Graph& g, Input self, Input other, Output out) { compareTensor(g, self, other, kGt, out); }
void aclnnInplaceGtTensor(Graph& g, Output selfRef, Input other) { aclnnGtTensor(g, selfRef, other, selfRef); }

extern constexpr Rules aclnnGeScalarRules = kGtAndGeRules;
void aclnnGeScalar(Graph& g, Input self, ScalarInput other, Output out) { compareScalar(g, self, other, kGe, out); }
void aclnnInplaceGeScalar(Graph& g, Output selfRef, ScalarInput other) { aclnnGeScalar(g, selfRef, other, selfRef); }

extern constexpr Rules aclnnGeTensorRules = kGtAndGeRules;
void aclnnGeTensor(Graph& g, Input self, Input other, Output out) { compareTensor(g, self, other, kGe, out); }
void aclnnInplaceGeTensor(Graph& g, Output selfRef, Input other) { aclnnGeTensor(g, selfRef, other, selfRef); }

extern constexpr Rules aclnnEqScalarRules = kEqualityRules;
void aclnnEqScalar(Graph& g, Input self, ScalarInput other, Output out) { compareScalar(g, self, other, kEq, out); }
void aclnnInplaceEqScalar(Graph& g, Output selfRef, ScalarInput other) { aclnnEqScalar(g, selfRef, other, selfRef); }

extern constexpr Rules aclnnEqTensorRules = kEqualityRules;
void aclnnEqTensor(Graph& g, Input self, Input other, Output out) { compareTensor(g, self, other, kEq, out); }
void aclnnInplaceEqTensor(Graph& g, Output selfRef, Input other) { aclnnEqTensor(g, selfRef, other, selfRef); }

extern constexpr Rules aclnnNeScalarRules = kEqualityRules;
void aclnnNeScalar(Graph& g, Input self, ScalarInput other, Output out) { compareScalar(g, self, other, kNe, out); }
void aclnnInplaceNeScalar(Graph& g, Output selfRef, ScalarInput other) { aclnnNeScalar(g, selfRef, other, selfRef); }

extern constexpr Rules aclnnNeTensorRules = kEqualityRules;
void aclnnNeTensor(Graph& g, Input self, Input other, Output out) { compareTensor(g, self, other, kNe, out); }
void aclnnInplaceNeTensor(Graph& g, Output selfRef, Input other) { aclnnNeTensor(g, selfRef, other, selfRef); }

}  // namespace foothill::ops
