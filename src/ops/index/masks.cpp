#include "math/masks.h"
#include "math/axis.h"
#include "math/indexed.h"
#include "ops/common/elements.h"

namespace foothill::ops {
namespace {

constexpr Rules kMasking{
    kExact,
    {rule::dtypes("self selfRef", {.any = kMovable, .ascend910B = kCoreReals, .ascend950 = kReals}),
     rule::sameDType("self selfRef source out"), rule::dtypes("mask", DTypeSet{DType::kBool, DType::kU8})}};

// An output whose shape phase two sets is only room: its own shape means nothing.
Value roomIn(Graph& g, Output out, Dims shape) {
  if (out.count() < elementCount(shape)) {
    refuse("out has shape {}, but must have room for the largest result, {}", out.shape(), shape);
  }
  if (!out.empty() && !out.contiguous()) refuse("out has strides {}, but must be contiguous", out.strides());
  return cropped(flatten(elementsTarget(g, out)), Shape{elementCount(shape)});
}

void storeNonzeros(Graph& g, Input self, bool byAxis, Output out) {
  const Selected found = nonzero(atLeastRank1(g.load(self, DType::kBool)), self.count(), byAxis);
  const Shape largest = byAxis ? Shape{self.rank(), self.count()} : Shape{self.count(), self.rank()};
  const Value room = roomIn(g, out, largest);
  if (self.rank() > 0) g.store(found.items, room);
  g.resize(out, largest, byAxis ? 1 : 0, found.count);
}

}  // namespace

extern constexpr Rules aclnnNonzeroRules{
    kExact,
    {rule::dtypes("self", {.any = kNumbers, .ascend910B = kCoreReals, .ascend950 = kReals}),
     rule::dtypes("out", DTypeSet{DType::kI64})}};
void aclnnNonzero(Graph& g, Input self, Output out) { storeNonzeros(g, self, false, out); }

extern constexpr Rules aclnnNonzeroV2Rules{
    kExact, {rule::dtypes("self", {.any = kNumbers, .chips = kReals}), rule::dtypes("out", DTypeSet{DType::kI64})}};
void aclnnNonzeroV2(Graph& g, Input self, Output out) { storeNonzeros(g, self, true, out); }

extern constexpr Rules aclnnMaskedSelectRules = kMasking;
void aclnnMaskedSelect(Graph& g, Input self, Input mask, Output out) {
  const Value x = elementsOf(g, self);
  const Value chosen = g.load(mask, DType::kBool);
  Shape shape(self.shape());
  if (!broadcastInto(shape, mask.shape())) {
    refuse("mask has shape {}, which does not broadcast with that of self, {}", mask.shape(), self.shape());
  }
  const Shape largest{elementCount(shape)};
  const Value room = roomIn(g, out, largest);

  const Selected found = maskedSelect(broadcastTo(x, shape), broadcastTo(chosen, shape));
  g.store(found.items, room);
  g.resize(out, largest, 0, found.count);
}

extern constexpr Rules aclnnInplaceMaskedScatterRules = kMasking;
void aclnnInplaceMaskedScatter(Graph& g, Output selfRef, Input mask, Input source) {
  const Value x = elementsOf(g, selfRef);
  require::broadcastable(mask, selfRef.shape());

  const Value chosen = broadcastTo(g.load(mask, DType::kBool), selfRef.shape());
  const Value seen = scan(FOOTHILL_REDUCTION_SUM, cast(flatten(chosen), DType::kI64), 0);
  // A source that is too short is a fault of the gather. An empty one has a stand-in that serves while none is chosen.
  const Value taken = source.empty() ? gather(full(g, Shape{1}, 0, x.dtype()), 0, seen)
                                     : gather(flatten(elementsOf(g, source)), 0, maximum(seen - 1, 0));
  storeElements(g, where(chosen, reshape(taken, selfRef.shape()), x), selfRef);
}

}  // namespace foothill::ops
