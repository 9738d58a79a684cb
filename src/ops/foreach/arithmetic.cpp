// Arithmetic on the members of lists, with scalars in each of the forms that the vendor has.
#include "ops/common/members.h"

namespace foothill::ops {
namespace {

constexpr DTypeSet kSumsOn950 = kSingleOrHalf | DTypeSet{DType::kI32};
constexpr PerChip<DTypeSet> kListSums{
    .any = kForeachNumbers, .ascend910B = kForeachNumbers - DTypeSet{DType::kI64}, .ascend950 = kSumsOn950};

Value plusMultiple(Value x, Value y, Value factor) {
  return isFloating(x.dtype()) ? pointwise(FOOTHILL_OP_AXPY, {x, y, factor}) : x + y * factor;
}

// The second operand is a member of a list, or else the factor.
Value otherOf(const Members& each) { return each.y ? each.y : each.factor; }

constexpr auto kAddMultiple = [](const Members& each) { return plusMultiple(each.x, each.y, each.factor); };
constexpr auto kSubMultiple = [](const Members& each) { return plusMultiple(each.x, each.y, -each.factor); };
constexpr auto kAdd = [](const Members& each) { return each.x + otherOf(each); };
constexpr auto kSub = [](const Members& each) { return each.x - otherOf(each); };
constexpr auto kMul = [](const Members& each) { return each.x * otherOf(each); };
constexpr auto kDiv = [](const Members& each) { return each.x / otherOf(each); };
constexpr auto kPow = [](const Members& each) { return pow(each.x, otherOf(each)); };
constexpr auto kMaximum = [](const Members& each) { return maximum(each.x, otherOf(each)); };
constexpr auto kMinimum = [](const Members& each) { return minimum(each.x, otherOf(each)); };
constexpr auto kAddcmul = [](const Members& each) {
  return pointwise(FOOTHILL_OP_ADDCMUL, {each.x, each.y, each.z, each.factor});
};
constexpr auto kAddcdiv = [](const Members& each) {
  return pointwise(FOOTHILL_OP_ADDCDIV, {each.x, each.y, each.z, each.factor});
};
constexpr auto kLerp = [](const Members& each) {
  return pointwise(FOOTHILL_OP_LERP, {each.x, each.y, each.z ? each.z : each.factor});
};

void limitEach(Graph& g, InputList x, const MemberNumbers& limits, OutputList out,
               FunctionRef<Value(const Members&)> formula) {
  forEach(g, kForeachNumbers, {&x}, limits, out, formula);
  limits.checkFit(x);
}

}  // namespace

void aclnnForeachAddList(Graph& g, InputList x1, InputList x2, Input alpha, OutputList out) {
  forEach(g, kListSums[g.chip()], {&x1, &x2}, alpha, out, kAddMultiple);
}

void aclnnForeachAddListV2(Graph& g, InputList x1, InputList x2, ScalarInput alpha, OutputList out) {
  forEach(g, kListSums[g.chip()], {&x1, &x2}, alpha, out, kAddMultiple);
}

void aclnnForeachAddScalar(Graph& g, InputList x, Input scalar, OutputList out) {
  forEach(g, kForeachNumbers, {&x}, scalar, out, kAdd);
}

void aclnnForeachAddScalarV2(Graph& g, InputList x, ScalarInput scalar, OutputList out) {
  forEach(g, kForeachNumbers, {&x}, scalar, out, kAdd);
}

void aclnnForeachAddScalarList(Graph& g, InputList x, ScalarList scalars, OutputList out) {
  forEach(g, kForeachNumbers, {&x}, scalars, out, kAdd);
}

void aclnnForeachSubList(Graph& g, InputList x1, InputList x2, Input alpha, OutputList out) {
  forEach(g, kForeachNumbers, {&x1, &x2}, alpha, out, kSubMultiple);
}

void aclnnForeachSubListV2(Graph& g, InputList x1, InputList x2, ScalarInput alpha, OutputList out) {
  forEach(g, kForeachNumbers, {&x1, &x2}, alpha, out, kSubMultiple);
}

void aclnnForeachSubScalar(Graph& g, InputList x, Input scalar, OutputList out) {
  forEach(g, kForeachNumbers, {&x}, scalar, out, kSub);
}

void aclnnForeachSubScalarV2(Graph& g, InputList x, ScalarInput scalar, OutputList out) {
  forEach(g, kForeachNumbers, {&x}, scalar, out, kSub);
}

void aclnnForeachSubScalarList(Graph& g, InputList x, ScalarList scalars, OutputList out) {
  forEach(g, kForeachNumbers, {&x}, scalars, out, kSub);
}

void aclnnForeachMulList(Graph& g, InputList x1, InputList x2, OutputList out) {
  forEach(g, kForeachNumbers, {&x1, &x2}, {}, out, kMul);
}

void aclnnForeachMulScalar(Graph& g, InputList x, Input scalar, OutputList out) {
  forEach(g, kForeachNumbers, {&x}, scalar, out, kMul);
}

void aclnnForeachMulScalarV2(Graph& g, InputList x, ScalarInput scalar, OutputList out) {
  forEach(g, kForeachNumbers, {&x}, scalar, out, kMul);
}

void aclnnForeachMulScalarList(Graph& g, InputList x, ScalarList scalars, OutputList out) {
  forEach(g, kForeachNumbers, {&x}, scalars, out, kMul);
}

void aclnnForeachDivList(Graph& g, InputList x1, InputList x2, OutputList out) {
  forEach(g, kSingleOrHalf, {&x1, &x2}, {}, out, kDiv);
}

void aclnnForeachDivScalar(Graph& g, InputList x, Input scalar, OutputList out) {
  forEach(g, kSingleOrHalf, {&x}, scalar, out, kDiv);
}

void aclnnForeachDivScalarV2(Graph& g, InputList x, ScalarInput scalar, OutputList out) {
  forEach(g, kSingleOrHalf, {&x}, scalar, out, kDiv);
}

void aclnnForeachDivScalarList(Graph& g, InputList x, ScalarList scalars, OutputList out) {
  forEach(g, kSingleOrHalf, {&x}, scalars, out, kDiv);
}

void aclnnForeachPowList(Graph& g, InputList x1, InputList x2, OutputList out) {
  forEach(g, kForeachNumbers, {&x1, &x2}, {}, out, kPow);
}

void aclnnForeachPowScalar(Graph& g, InputList x, Input scalar, OutputList out) {
  forEach(g, kForeachNumbers, {&x}, scalar, out, kPow);
}

void aclnnForeachPowScalarV2(Graph& g, InputList x, ScalarInput scalar, OutputList out) {
  forEach(g, kForeachNumbers, {&x}, scalar, out, kPow);
}

void aclnnForeachPowScalarList(Graph& g, InputList x, ScalarList scalars, OutputList out) {
  forEach(g, kForeachNumbers, {&x}, scalars, out, kPow);
}

void aclnnForeachMaximumList(Graph& g, InputList x1, InputList x2, OutputList out) {
  forEach(g, kForeachNumbers, {&x1, &x2}, {}, out, kMaximum);
}

void aclnnForeachMaximumScalar(Graph& g, InputList x, Input scalar, OutputList out) {
  limitEach(g, x, scalar, out, kMaximum);
}

void aclnnForeachMaximumScalarV2(Graph& g, InputList x, ScalarInput scalar, OutputList out) {
  limitEach(g, x, scalar, out, kMaximum);
}

void aclnnForeachMaximumScalarList(Graph& g, InputList x, ScalarList scalars, OutputList out) {
  limitEach(g, x, scalars, out, kMaximum);
}

void aclnnForeachMinimumList(Graph& g, InputList x1, InputList x2, OutputList out) {
  forEach(g, kForeachNumbers, {&x1, &x2}, {}, out, kMinimum);
}

void aclnnForeachMinimumScalar(Graph& g, InputList x, Input scalar, OutputList out) {
  limitEach(g, x, scalar, out, kMinimum);
}

void aclnnForeachMinimumScalarV2(Graph& g, InputList x, ScalarInput scalar, OutputList out) {
  limitEach(g, x, scalar, out, kMinimum);
}

void aclnnForeachMinimumScalarList(Graph& g, InputList x, ScalarList scalars, OutputList out) {
  limitEach(g, x, scalars, out, kMinimum);
}

void aclnnForeachAddcmulList(Graph& g, InputList x1, InputList x2, InputList x3, Input scalars, OutputList out) {
  forEach(g, kForeachNumbers, {&x1, &x2, &x3}, MemberNumbers::eachOf(scalars), out, kAddcmul);
}

void aclnnForeachAddcmulScalarList(Graph& g, InputList x1, InputList x2, InputList x3, Input scalars, OutputList out) {
  forEach(g, kForeachNumbers, {&x1, &x2, &x3}, MemberNumbers::eachOf(scalars), out, kAddcmul);
}

void aclnnForeachAddcmulScalar(Graph& g, InputList x1, InputList x2, InputList x3, Input scalar, OutputList out) {
  forEach(g, kForeachNumbers, {&x1, &x2, &x3}, scalar, out, kAddcmul);
}

void aclnnForeachAddcmulScalarV2(Graph& g, InputList x1, InputList x2, InputList x3, ScalarInput scalar,
                                 OutputList out) {
  forEach(g, kForeachNumbers, {&x1, &x2, &x3}, scalar, out, kAddcmul);
}

void aclnnForeachAddcdivList(Graph& g, InputList x1, InputList x2, InputList x3, Input scalars, OutputList out) {
  forEach(g, kSingleOrHalf, {&x1, &x2, &x3}, MemberNumbers::eachOf(scalars), out, kAddcdiv);
}

void aclnnForeachAddcdivScalarList(Graph& g, InputList x1, InputList x2, InputList x3, Input scalars, OutputList out) {
  forEach(g, kSingleOrHalf, {&x1, &x2, &x3}, MemberNumbers::eachOf(scalars), out, kAddcdiv);
}

void aclnnForeachAddcdivScalar(Graph& g, InputList x1, InputList x2, InputList x3, Input scalar, OutputList out) {
  forEach(g, kSingleOrHalf, {&x1, &x2, &x3}, scalar, out, kAddcdiv);
}

void aclnnForeachAddcdivScalarV2(Graph& g, InputList x1, InputList x2, InputList x3, ScalarInput scalar,
                                 OutputList out) {
  forEach(g, kSingleOrHalf, {&x1, &x2, &x3}, scalar, out, kAddcdiv);
}

void aclnnForeachLerpList(Graph& g, InputList x1, InputList x2, InputList weight, OutputList out) {
  forEach(g, kSingleOrHalf, {&x1, &x2, &weight}, {}, out, kLerp);
}

void aclnnForeachLerpScalar(Graph& g, InputList x1, InputList x2, ScalarInput weight, OutputList out) {
  forEach(g, kSingleOrHalf, {&x1, &x2}, weight, out, kLerp);
}

void aclnnForeachPowScalarAndTensor(Graph& g, ScalarInput scalar, InputList x, OutputList out) {
  forEach(g, kForeachNumbers, {&x}, scalar, out, [](const Members& each) { return pow(each.factor, each.x); });
}

}  // namespace foothill::ops
