#include "ops/common/elements.h"

namespace foothill::ops {
namespace {

constexpr DTypeSet kOneHotOn910B = kIndices | DTypeSet{DType::kF16, DType::kF32};
constexpr auto kOneHotTypes = dtypesOf(kMovable, kOneHotOn910B, kOneHotOn910B | DTypeSet{DType::kI8, DType::kU8});
constexpr auto kClassTypes = dtypesOf(kIntegers, kIndices, kIndices | DTypeSet{DType::kU8});

Value firstElementOf(Graph& g, Input operand) {
  require::notEmpty(operand);
  Value x = elementsOf(g, operand);
  while (x.rank() > 0) x = pick(x, 0, 0);
  return x;
}

}  // namespace

void aclnnInplaceOne(Graph& g, Output selfRef) {
  require::dtypeIn(dtypesOf(kNumbers, kCoreReals)[g.chip()], selfRef);
  g.store(g.constant(1, selfRef.dtype()), selfRef);
}

void aclnnInplaceFillTensor(Graph& g, Output selfRef, Input value) {
  require::dtypeIn(dtypesOf(kNumbers, kCore, kNumbers)[g.chip()], selfRef, value);
  require::countIs(value, 1);
  g.store(firstElementOf(g, value), selfRef);
}

void aclnnOneHot(Graph& g, Input self, int numClasses, Input onValue, Input offValue, int64_t axis, Output out) {
  require::dtypeIn(kClassTypes[g.chip()], self);
  require::dtypeIn(kOneHotTypes[g.chip()], out);
  require::sameDType(onValue, out);
  require::sameDType(offValue, out);
  require::rankIn(self, 0, kMaxRank - 1);
  require::within("numClasses", numClasses, 0);
  require::within("axis", axis, -1, self.rank());

  const int along = fromEnd(static_cast<int>(axis), self.rank() + 1);
  const Value classes = unsqueeze(g.load(self, DType::kI64), along);
  const Value named = equal(classes, iotaAlong(g, withExtent(classes.shape(), along, numClasses), along));
  storeElements(g, where(named, firstElementOf(g, onValue), firstElementOf(g, offValue)), out);
}

}  // namespace foothill::ops
