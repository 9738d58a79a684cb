#include "ops/common/definition.h"
#include "ops/common/scalars.h"

namespace foothill::ops {
namespace {

enum class Comparison { kLt, kLe, kGt, kGe, kEq, kNe };

struct ComparisonRules {
  DTypeSet inputs;
  DTypeSet outputs = kNumbers;
  // The dtypes of self that meet any scalar. The others must promote with it as if it were a tensor.
  DTypeSet meetAnyScalar = kNumbers;
  // A U16, U32 or U64 self meets an F64 scalar in F32.
  bool wideMeetsDouble = false;
};

struct ComparisonDefinition {
  FoothillOp op;
  bool swapsOperands;
  PerChip<ComparisonRules> rules;
};

constexpr DTypeSet kLeOn950 = kReals - DTypeSet{DType::kU32};
constexpr DTypeSet kLeOn910B = kLeOn950 - DTypeSet{DType::kU64};
constexpr DTypeSet kEqualityOn950 = kCore | DTypeSet{DType::kU64};

constexpr PerChip<ComparisonRules> kLtRules{
    .any = {kReals}, .ascend910B = {kReals, kReals, kFloats}, .ascend950 = {kReals}};
constexpr PerChip<ComparisonRules> kLeRules{.any = {kReals, kNumbers, kNumbers, true},
                                            .ascend910B = {kLeOn910B, kLeOn910B, kFloats, true},
                                            .ascend950 = {kLeOn950}};
constexpr PerChip<ComparisonRules> kGtAndGeRules{
    .any = {kReals}, .ascend910B = {kReals, kNumbers, {}}, .ascend950 = {kReals}};
constexpr PerChip<ComparisonRules> kEqualityRules{
    .any = {kEqualityOn950 | DTypeSet{DType::kU32}}, .ascend910B = {kCore, kCore}, .ascend950 = {kEqualityOn950}};

// In the order of Comparison.
constexpr ComparisonDefinition kComparisons[] = {
    {FOOTHILL_OP_LESS, false, kLtRules},        {FOOTHILL_OP_LESS_EQUAL, false, kLeRules},
    {FOOTHILL_OP_LESS, true, kGtAndGeRules},    {FOOTHILL_OP_LESS_EQUAL, true, kGtAndGeRules},
    {FOOTHILL_OP_EQUAL, false, kEqualityRules}, {FOOTHILL_OP_NOT_EQUAL, false, kEqualityRules},
};

// What a chip refuses when just one of two tensors has rank 0.
struct RankZeroRules {
  bool needsPromotableTensors;
  bool refusesF16WithComplex;
};
constexpr PerChip<RankZeroRules> kRankZeroRules{
    .any = {false, false}, .ascend910B = {true, false}, .ascend950 = {false, true}};

// A tensor of rank 0 has a say only if it is of a higher category than the other, and then keeps its own width.
DType promoteWithRankZero(Input tensor, Input single, const RankZeroRules& rules) {
  const DType dtype = tensor.dtype();
  if (rules.needsPromotableTensors) require::promotable(tensor, single);
  if (rules.refusesF16WithComplex && dtype == DType::kF16) require::dtypeIn(kReals, single);
  if (isFloating(dtype) || isComplex(dtype)) return promoteWithScalar(dtype, single.dtype());
  if (isComplex(single.dtype())) return single.dtype();
  return dtype == DType::kBool || isFloating(single.dtype()) ? require::promotable(tensor, single) : dtype;
}

DType promoteCompared(Input a, Input b, const RankZeroRules& rules) {
  if ((a.rank() == 0) == (b.rank() == 0)) return require::promotable(a, b);
  return a.rank() == 0 ? promoteWithRankZero(b, a, rules) : promoteWithRankZero(a, b, rules);
}

DType promoteCompared(Input self, ScalarInput other, const ComparisonRules& rules) {
  if (rules.wideMeetsDouble && kLargeUnsigned.contains(self.dtype()) && other.dtype() == DType::kF64)
    return DType::kF32;
  if (!rules.meetAnyScalar.contains(self.dtype())) require::promotableAsTensors(self, other);
  return require::promotable(self, other);
}

Value compared(const ComparisonDefinition& definition, Value a, Value b) {
  if (definition.swapsOperands) std::swap(a, b);
  return a.graph->elementwise(definition.op, {a, b}, DType::kBool);
}

// The answer for two numbers that differ.
int answerIf(bool selfIsLess, const ComparisonDefinition& definition) {
  if (definition.op == FOOTHILL_OP_EQUAL) return 0;
  return definition.op == FOOTHILL_OP_NOT_EQUAL || selfIsLess != definition.swapsOperands ? 1 : 0;
}

// A 950 converts a scalar, or a tensor of rank 0, to the integer dtype of the tensor beside it.
bool wrapsComparedIntegers(const Graph& g) { return g.chip() == Chip::k950; }

// By their values, even where no dtype holds both.
Value comparedIntegers(const ComparisonDefinition& definition, Value a, Value b) {
  const bool hasU64 = a.dtype() == DType::kU64 || b.dtype() == DType::kU64;
  const DType promoted = promote(a.dtype(), b.dtype());
  const DType common = promoted != DType::kUndefined ? promoted : hasU64 ? DType::kU64 : DType::kI64;
  const Value answer = compared(definition, cast(a, common), cast(b, common));
  if (!hasU64 || a.dtype() == b.dtype()) return answer;
  const bool selfIsLess = b.dtype() == DType::kU64;
  return where((selfIsLess ? a : b) < 0, answerIf(selfIsLess, definition), answer);
}

void compareScalar(Graph& g, Input self, ScalarInput other, Comparison comparison, Output out) {
  const ComparisonDefinition& definition = kComparisons[static_cast<int>(comparison)];
  const ComparisonRules& rules = definition.rules[g.chip()];
  require::dtypeIn(rules.inputs, self, other);
  require::dtypeIn(rules.outputs, out);
  const DType common = promoteCompared(self, other, rules);
  require::sameShape(out, self);
  if (out.empty()) return;

  const Value a = g.load(self, common);
  if (!fits(other, common) && !wrapsComparedIntegers(g)) {
    return g.store(g.constant(answerIf(fitOf(other, common) == Fit::kAbove, definition), out.dtype()), out);
  }
  g.store(compared(definition, a, g.constant(other, common)), out);
}

void compareTensor(Graph& g, Input self, Input other, Comparison comparison, Output out) {
  const ComparisonDefinition& definition = kComparisons[static_cast<int>(comparison)];
  const ComparisonRules& rules = definition.rules[g.chip()];
  require::dtypeIn(rules.inputs, self, other);
  require::dtypeIn(rules.outputs, out);
  const DType common = promoteCompared(self, other, kRankZeroRules[g.chip()]);
  require::broadcastsTo(out, self, other);
  if (out.empty()) return;

  const bool exact = isInteger(self.dtype()) && isInteger(other.dtype()) && !wrapsComparedIntegers(g);
  const Value a = g.load(self);
  const Value b = g.load(other);
  g.store(exact ? comparedIntegers(definition, a, b) : compared(definition, cast(a, common), cast(b, common)), out);
}

}  // namespace

void aclnnLtScalar(Graph& g, Input self, ScalarInput other, Output out) {
  compareScalar(g, self, other, Comparison::kLt, out);
}
void aclnnInplaceLtScalar(Graph& g, Output selfRef, ScalarInput other) { aclnnLtScalar(g, selfRef, other, selfRef); }

void aclnnLtTensor(Graph& g, Input self, Input other, Output out) {
  compareTensor(g, self, other, Comparison::kLt, out);
}
void aclnnInplaceLtTensor(Graph& g, Output selfRef, Input other) { aclnnLtTensor(g, selfRef, other, selfRef); }

void aclnnLeScalar(Graph& g, Input self, ScalarInput other, Output out) {
  compareScalar(g, self, other, Comparison::kLe, out);
}
void aclnnInplaceLeScalar(Graph& g, Output selfRef, ScalarInput other) { aclnnLeScalar(g, selfRef, other, selfRef); }

void aclnnLeTensor(Graph& g, Input self, Input other, Output out) {
  compareTensor(g, self, other, Comparison::kLe, out);
}
void aclnnInplaceLeTensor(Graph& g, Output selfRef, Input other) { aclnnLeTensor(g, selfRef, other, selfRef); }

void aclnnGtScalar(Graph& g, Input self, ScalarInput other, Output out) {
  compareScalar(g, self, other, Comparison::kGt, out);
}
void aclnnInplaceGtScalar(Graph& g, Output selfRef, ScalarInput other) { aclnnGtScalar(g, selfRef, other, selfRef); }

void aclnnGtTensor(Graph& g, Input self, Input other, Output out) {
  compareTensor(g, self, other, Comparison::kGt, out);
}
void aclnnInplaceGtTensor(Graph& g, Output selfRef, Input other) { aclnnGtTensor(g, selfRef, other, selfRef); }

void aclnnGeScalar(Graph& g, Input self, ScalarInput other, Output out) {
  compareScalar(g, self, other, Comparison::kGe, out);
}
void aclnnInplaceGeScalar(Graph& g, Output selfRef, ScalarInput other) { aclnnGeScalar(g, selfRef, other, selfRef); }

void aclnnGeTensor(Graph& g, Input self, Input other, Output out) {
  compareTensor(g, self, other, Comparison::kGe, out);
}
void aclnnInplaceGeTensor(Graph& g, Output selfRef, Input other) { aclnnGeTensor(g, selfRef, other, selfRef); }

void aclnnEqScalar(Graph& g, Input self, ScalarInput other, Output out) {
  compareScalar(g, self, other, Comparison::kEq, out);
}
void aclnnInplaceEqScalar(Graph& g, Output selfRef, ScalarInput other) { aclnnEqScalar(g, selfRef, other, selfRef); }

void aclnnEqTensor(Graph& g, Input self, Input other, Output out) {
  compareTensor(g, self, other, Comparison::kEq, out);
}
void aclnnInplaceEqTensor(Graph& g, Output selfRef, Input other) { aclnnEqTensor(g, selfRef, other, selfRef); }

void aclnnNeScalar(Graph& g, Input self, ScalarInput other, Output out) {
  compareScalar(g, self, other, Comparison::kNe, out);
}
void aclnnInplaceNeScalar(Graph& g, Output selfRef, ScalarInput other) { aclnnNeScalar(g, selfRef, other, selfRef); }

void aclnnNeTensor(Graph& g, Input self, Input other, Output out) {
  compareTensor(g, self, other, Comparison::kNe, out);
}
void aclnnInplaceNeTensor(Graph& g, Output selfRef, Input other) { aclnnNeTensor(g, selfRef, other, selfRef); }

}  // namespace foothill::ops
