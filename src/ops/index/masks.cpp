#include <vector>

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
  return reshape(cropped(flatten(elementsTarget(g, out)), Shape{elementCount(shape)}), shape);
}

struct Nonzeros {
  std::vector<Value> coordinates;  // for each axis a column, as long as self has elements
  Value count;
};
Nonzeros nonzerosOf(Graph& g, Input self) {
  const Compacted found = compact(flatten(g.load(self, DType::kBool)));
  Nonzeros nonzeros{{}, found.count};
  for (int axis = 0; axis < self.rank(); ++axis) {
    nonzeros.coordinates.push_back(unsqueeze(coordinateOf(found.places, self.shape(), axis), 1));
  }
  return nonzeros;
}

}  // namespace

extern constexpr Rules aclnnNonzeroRules{
    kExact,
    {rule::dtypes("self", {.any = kNumbers, .ascend910B = kCoreReals, .ascend950 = kReals}),
     rule::dtypes("out", DTypeSet{DType::kI64})}};
void aclnnNonzero(Graph& g, Input self, Output out) {
  const auto [coordinates, count] = nonzerosOf(g, self);
  const Shape largest{self.count(), self.rank()};
  const Value room = roomIn(g, out, largest);
  if (self.rank() > 0) g.store(concat(coordinates, 1), room);
  g.resize(out, largest, 0, count);
}

extern constexpr Rules aclnnNonzeroV2Rules{
    kExact, {rule::dtypes("self", {.any = kNumbers, .chips = kReals}), rule::dtypes("out", DTypeSet{DType::kI64})}};
void aclnnNonzeroV2(Graph& g, Input self, Output out) {
  const auto [coordinates, count] = nonzerosOf(g, self);
  const Shape largest{self.rank(), self.count()};
  const Value room = roomIn(g, out, largest);
  if (self.rank() == 1) g.store(transpose(coordinates[0]), room);
  if (self.rank() > 1) {
    // The rows lie `count` apart, so each is written over the unused end of the one before.
    const Value places = flatten(iotaAlong(g, largest, 0) * count + iota(g, self.count()));
    const Value rows = updateAlong(full(g, places.shape(), 0, DType::kI64), 0, places, flatten(concat(coordinates, 0)),
                                   FOOTHILL_REDUCE_REPLACE);
    g.store(reshape(rows, largest), room);
  }
  g.resize(out, largest, 1, count);
}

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

  const Compacted found = compact(flatten(broadcastTo(chosen, shape)));
  g.store(gather(flatten(broadcastTo(x, shape)), 0, found.places), room);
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
