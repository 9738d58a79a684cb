#include "math/indexed.h"
#include "ops/common/elements.h"

namespace foothill::ops {
namespace {

constexpr DTypeSet kOneHotOn910B = kIndices | DTypeSet{DType::kF16, DType::kF32};

Value firstElementOf(Graph& g, Input operand) {
  require::notEmpty(operand);
  Value x = elementsOf(g, operand);
  while (x.rank() > 0) x = pick(x, 0, 0);
  return x;
}

}  // namespace

extern constexpr Rules aclnnInplaceOneRules{kExact, {rule::dtypes("selfRef", {.any = kNumbers, .chips = kCoreReals})}};
void aclnnInplaceOne(Graph& g, Output selfRef) { g.store(g.constant(1, selfRef.dtype()), selfRef); }

extern constexpr Rules aclnnInplaceFillTensorRules{
    kExact, {rule::dtypes("selfRef value", {.any = kNumbers, .ascend910B = kCore})}};
void aclnnInplaceFillTensor(Graph& g, Output selfRef, Input value) {
  require::countIs(value, 1);
  g.store(firstElementOf(g, value), selfRef);
}

extern constexpr Rules aclnnOneHotRules{
    kExact,
    {rule::dtypes("self", {.any = kIntegers, .ascend910B = kIndices, .ascend950 = kIndices | DTypeSet{DType::kU8}}),
     rule::dtypes(
         "out",
         {.any = kMovable, .ascend910B = kOneHotOn910B, .ascend950 = kOneHotOn910B | DTypeSet{DType::kI8, DType::kU8}}),
     rule::sameDType("out onValue offValue"), rule::ranks("self", 0, kMaxRank - 1), rule::range("numClasses", 0)}};
void aclnnOneHot(Graph& g, Input self, int numClasses, Input onValue, Input offValue, int64_t axis, Output out) {
  require::within("axis", axis, -1, self.rank());

  const int along = fromEnd(static_cast<int>(axis), self.rank() + 1);
  const Value classes = unsqueeze(g.load(self, DType::kI64), along);
  const Shape shape = withExtent(classes.shape(), along, numClasses);
  const Value on = firstElementOf(g, onValue), off = firstElementOf(g, offValue);
  constexpr int kScatteredFromClasses = 16;
  if (numClasses < kScatteredFromClasses || self.empty()) {
    return storeElements(g, where(equal(classes, iotaAlong(g, shape, along)), on, off), out);
  }
  const Value nearest = clamp(classes, 0, numClasses - 1);
  storeElements(g,
                scatter(broadcastTo(off, shape), along, nearest, where(equal(classes, nearest), on, off),
                        FOOTHILL_REDUCE_REPLACE),
                out);
}

}  // namespace foothill::ops
