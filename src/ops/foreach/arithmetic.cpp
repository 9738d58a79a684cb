// Arithmetic on the members of lists, with scalars in each of the forms that the vendor has.
#include "ops/common/half_steps.h"
#include "ops/common/members.h"
#include "ops/foreach/rules.h"

namespace foothill::ops {
namespace {

constexpr Rules kPowersOfLists{kFunction, {rule::like(kListsOfNumbers)}};

bool isInSteps(const Members& each) { return roundsEachStep(*each.x.graph, each.stored); }

Value plusMultiple(const Members& each, Value factor) {
  if (isInSteps(each)) return plusMultipleInSteps(each.x, each.y, factor);
  return isFloating(each.x.dtype()) ? pointwise(FOOTHILL_OP_AXPY, {each.x, each.y, factor}) : each.x + each.y * factor;
}

// The second operand is a member of a list, or else the factor.
Value otherOf(const Members& each) { return each.y ? each.y : each.factor; }

constexpr auto kAddMultiple = [](const Members& each) { return plusMultiple(each, each.factor); };
constexpr auto kSubMultiple = [](const Members& each) { return plusMultiple(each, -each.factor); };
constexpr auto kAdd = [](const Members& each) { return each.x + otherOf(each); };
constexpr auto kSub = [](const Members& each) { return each.x - otherOf(each); };
constexpr auto kMul = [](const Members& each) { return each.x * otherOf(each); };
constexpr auto kDiv = [](const Members& each) { return each.x / otherOf(each); };
constexpr auto kPow = [](const Members& each) { return pow(each.x, otherOf(each)); };
constexpr auto kMaximum = [](const Members& each) { return maximum(each.x, otherOf(each)); };
constexpr auto kMinimum = [](const Members& each) { return minimum(each.x, otherOf(each)); };
constexpr auto kAddcmul = [](const Members& each) {
  if (isInSteps(each)) return plusMultipleInSteps(each.x, each.y * each.z, each.factor);
  return pointwise(FOOTHILL_OP_ADDCMUL, {each.x, each.y, each.z, each.factor});
};
constexpr auto kAddcdiv = [](const Members& each) {
  if (isInSteps(each)) return plusMultipleInSteps(each.x, each.y / each.z, each.factor);
  return pointwise(FOOTHILL_OP_ADDCDIV, {each.x, each.y, each.z, each.factor});
};
constexpr auto kLerp = [](const Members& each) {
  return pointwise(FOOTHILL_OP_LERP, {each.x, each.y, each.z ? each.z : each.factor});
};

void limitEach(Graph& g, InputList x, const MemberNumbers& limits, OutputList out,
               FunctionRef<Value(const Members&)> formula) {
  forEach(g, {&x}, limits, out, formula);
  limits.checkFit(x);
}

}  // namespace

extern constexpr Rules aclnnForeachAddListRules = kListsOfNumbers;
void aclnnForeachAddList(Graph& g, InputList x1, InputList x2, Input alpha, OutputList out) {
  forEach(g, {&x1, &x2}, alpha, out, kAddMultiple);
}

extern constexpr Rules aclnnForeachAddListV2Rules = kListsOfNumbers;
void aclnnForeachAddListV2(Graph& g, InputList x1, InputList x2, ScalarInput alpha, OutputList out) {
  forEach(g, {&x1, &x2}, alpha, out, kAddMultiple);
}

extern constexpr Rules aclnnForeachAddScalarRules = kListsOfNumbers;
void aclnnForeachAddScalar(Graph& g, InputList x, Input scalar, OutputList out) { forEach(g, {&x}, scalar, out, kAdd); }

extern constexpr Rules aclnnForeachAddScalarV2Rules = kListsOfNumbers;
void aclnnForeachAddScalarV2(Graph& g, InputList x, ScalarInput scalar, OutputList out) {
  forEach(g, {&x}, scalar, out, kAdd);
}

extern constexpr Rules aclnnForeachAddScalarListRules = kListsOfNumbers;
void aclnnForeachAddScalarList(Graph& g, InputList x, ScalarList scalars, OutputList out) {
  forEach(g, {&x}, scalars, out, kAdd);
}

extern constexpr Rules aclnnForeachSubListRules = kListsOfNumbers;
void aclnnForeachSubList(Graph& g, InputList x1, InputList x2, Input alpha, OutputList out) {
  forEach(g, {&x1, &x2}, alpha, out, kSubMultiple);
}

extern constexpr Rules aclnnForeachSubListV2Rules = kListsOfNumbers;
void aclnnForeachSubListV2(Graph& g, InputList x1, InputList x2, ScalarInput alpha, OutputList out) {
  forEach(g, {&x1, &x2}, alpha, out, kSubMultiple);
}

extern constexpr Rules aclnnForeachSubScalarRules = kListsOfNumbers;
void aclnnForeachSubScalar(Graph& g, InputList x, Input scalar, OutputList out) { forEach(g, {&x}, scalar, out, kSub); }

extern constexpr Rules aclnnForeachSubScalarV2Rules = kListsOfNumbers;
void aclnnForeachSubScalarV2(Graph& g, InputList x, ScalarInput scalar, OutputList out) {
  forEach(g, {&x}, scalar, out, kSub);
}

extern constexpr Rules aclnnForeachSubScalarListRules = kListsOfNumbers;
void aclnnForeachSubScalarList(Graph& g, InputList x, ScalarList scalars, OutputList out) {
  forEach(g, {&x}, scalars, out, kSub);
}

extern constexpr Rules aclnnForeachMulListRules = kListsOfNumbers;
void aclnnForeachMulList(Graph& g, InputList x1, InputList x2, OutputList out) {
  forEach(g, {&x1, &x2}, {}, out, kMul);
}

extern constexpr Rules aclnnForeachMulScalarRules = kListsOfNumbers;
void aclnnForeachMulScalar(Graph& g, InputList x, Input scalar, OutputList out) { forEach(g, {&x}, scalar, out, kMul); }

extern constexpr Rules aclnnForeachMulScalarV2Rules = kListsOfNumbers;
void aclnnForeachMulScalarV2(Graph& g, InputList x, ScalarInput scalar, OutputList out) {
  forEach(g, {&x}, scalar, out, kMul);
}

extern constexpr Rules aclnnForeachMulScalarListRules = kListsOfNumbers;
void aclnnForeachMulScalarList(Graph& g, InputList x, ScalarList scalars, OutputList out) {
  forEach(g, {&x}, scalars, out, kMul);
}

extern constexpr Rules aclnnForeachDivListRules = kListsOfFloats;
void aclnnForeachDivList(Graph& g, InputList x1, InputList x2, OutputList out) {
  forEach(g, {&x1, &x2}, {}, out, kDiv);
}

extern constexpr Rules aclnnForeachDivScalarRules = kListsOfFloats;
void aclnnForeachDivScalar(Graph& g, InputList x, Input scalar, OutputList out) { forEach(g, {&x}, scalar, out, kDiv); }

extern constexpr Rules aclnnForeachDivScalarV2Rules = kListsOfFloats;
void aclnnForeachDivScalarV2(Graph& g, InputList x, ScalarInput scalar, OutputList out) {
  forEach(g, {&x}, scalar, out, kDiv);
}

extern constexpr Rules aclnnForeachDivScalarListRules = kListsOfFloats;
void aclnnForeachDivScalarList(Graph& g, InputList x, ScalarList scalars, OutputList out) {
  forEach(g, {&x}, scalars, out, kDiv);
}

extern constexpr Rules aclnnForeachPowListRules = kPowersOfLists;
void aclnnForeachPowList(Graph& g, InputList x1, InputList x2, OutputList out) {
  forEach(g, {&x1, &x2}, {}, out, kPow);
}

extern constexpr Rules aclnnForeachPowScalarRules = kPowersOfLists;
void aclnnForeachPowScalar(Graph& g, InputList x, Input scalar, OutputList out) { forEach(g, {&x}, scalar, out, kPow); }

extern constexpr Rules aclnnForeachPowScalarV2Rules = kPowersOfLists;
void aclnnForeachPowScalarV2(Graph& g, InputList x, ScalarInput scalar, OutputList out) {
  forEach(g, {&x}, scalar, out, kPow);
}

extern constexpr Rules aclnnForeachPowScalarListRules = kPowersOfLists;
void aclnnForeachPowScalarList(Graph& g, InputList x, ScalarList scalars, OutputList out) {
  forEach(g, {&x}, scalars, out, kPow);
}

extern constexpr Rules aclnnForeachMaximumListRules = kListsOfNumbers;
void aclnnForeachMaximumList(Graph& g, InputList x1, InputList x2, OutputList out) {
  forEach(g, {&x1, &x2}, {}, out, kMaximum);
}

extern constexpr Rules aclnnForeachMaximumScalarRules = kListsOfNumbers;
void aclnnForeachMaximumScalar(Graph& g, InputList x, Input scalar, OutputList out) {
  limitEach(g, x, scalar, out, kMaximum);
}

extern constexpr Rules aclnnForeachMaximumScalarV2Rules = kListsOfNumbers;
void aclnnForeachMaximumScalarV2(Graph& g, InputList x, ScalarInput scalar, OutputList out) {
  limitEach(g, x, scalar, out, kMaximum);
}

extern constexpr Rules aclnnForeachMaximumScalarListRules = kListsOfNumbers;
void aclnnForeachMaximumScalarList(Graph& g, InputList x, ScalarList scalars, OutputList out) {
  limitEach(g, x, scalars, out, kMaximum);
}

extern constexpr Rules aclnnForeachMinimumListRules = kListsOfNumbers;
void aclnnForeachMinimumList(Graph& g, InputList x1, InputList x2, OutputList out) {
  forEach(g, {&x1, &x2}, {}, out, kMinimum);
}

extern constexpr Rules aclnnForeachMinimumScalarRules = kListsOfNumbers;
void aclnnForeachMinimumScalar(Graph& g, InputList x, Input scalar, OutputList out) {
  limitEach(g, x, scalar, out, kMinimum);
}

extern constexpr Rules aclnnForeachMinimumScalarV2Rules = kListsOfNumbers;
void aclnnForeachMinimumScalarV2(Graph& g, InputList x, ScalarInput scalar, OutputList out) {
  limitEach(g, x, scalar, out, kMinimum);
}

extern constexpr Rules aclnnForeachMinimumScalarListRules = kListsOfNumbers;
void aclnnForeachMinimumScalarList(Graph& g, InputList x, ScalarList scalars, OutputList out) {
  limitEach(g, x, scalars, out, kMinimum);
}

extern constexpr Rules aclnnForeachAddcmulListRules = kListsOfNumbers;
void aclnnForeachAddcmulList(Graph& g, InputList x1, InputList x2, InputList x3, Input scalars, OutputList out) {
  forEach(g, {&x1, &x2, &x3}, MemberNumbers::eachOf(scalars), out, kAddcmul);
}

extern constexpr Rules aclnnForeachAddcmulScalarListRules = kListsOfNumbers;
void aclnnForeachAddcmulScalarList(Graph& g, InputList x1, InputList x2, InputList x3, Input scalars, OutputList out) {
  forEach(g, {&x1, &x2, &x3}, MemberNumbers::eachOf(scalars), out, kAddcmul);
}

extern constexpr Rules aclnnForeachAddcmulScalarRules = kListsOfNumbers;
void aclnnForeachAddcmulScalar(Graph& g, InputList x1, InputList x2, InputList x3, Input scalar, OutputList out) {
  forEach(g, {&x1, &x2, &x3}, scalar, out, kAddcmul);
}

extern constexpr Rules aclnnForeachAddcmulScalarV2Rules = kListsOfNumbers;
void aclnnForeachAddcmulScalarV2(Graph& g, InputList x1, InputList x2, InputList x3, ScalarInput scalar,
                                 OutputList out) {
  forEach(g, {&x1, &x2, &x3}, scalar, out, kAddcmul);
}

extern constexpr Rules aclnnForeachAddcdivListRules = kListsOfFloats;
void aclnnForeachAddcdivList(Graph& g, InputList x1, InputList x2, InputList x3, Input scalars, OutputList out) {
  forEach(g, {&x1, &x2, &x3}, MemberNumbers::eachOf(scalars), out, kAddcdiv);
}

extern constexpr Rules aclnnForeachAddcdivScalarListRules = kListsOfFloats;
void aclnnForeachAddcdivScalarList(Graph& g, InputList x1, InputList x2, InputList x3, Input scalars, OutputList out) {
  forEach(g, {&x1, &x2, &x3}, MemberNumbers::eachOf(scalars), out, kAddcdiv);
}

extern constexpr Rules aclnnForeachAddcdivScalarRules = kListsOfFloats;
void aclnnForeachAddcdivScalar(Graph& g, InputList x1, InputList x2, InputList x3, Input scalar, OutputList out) {
  forEach(g, {&x1, &x2, &x3}, scalar, out, kAddcdiv);
}

extern constexpr Rules aclnnForeachAddcdivScalarV2Rules = kListsOfFloats;
void aclnnForeachAddcdivScalarV2(Graph& g, InputList x1, InputList x2, InputList x3, ScalarInput scalar,
                                 OutputList out) {
  forEach(g, {&x1, &x2, &x3}, scalar, out, kAddcdiv);
}

extern constexpr Rules aclnnForeachLerpListRules{
    kExact, {rule::dtypes("x1", kSingleOrHalf), rule::sameDType("x1 x2 weight out")}};
void aclnnForeachLerpList(Graph& g, InputList x1, InputList x2, InputList weight, OutputList out) {
  forEach(g, {&x1, &x2, &weight}, {}, out, kLerp);
}

extern constexpr Rules aclnnForeachLerpScalarRules{kExact,
                                                   {rule::like(kListsOfFloats), rule::dtypes("weight", kReals)}};
void aclnnForeachLerpScalar(Graph& g, InputList x1, InputList x2, ScalarInput weight, OutputList out) {
  forEach(g, {&x1, &x2}, weight, out, kLerp);
}

extern constexpr Rules aclnnForeachPowScalarAndTensorRules = kPowersOfLists;
void aclnnForeachPowScalarAndTensor(Graph& g, ScalarInput scalar, InputList x, OutputList out) {
  forEach(g, {&x}, scalar, out, [](const Members& each) { return pow(each.factor, each.x); });
}

}  // namespace foothill::ops
