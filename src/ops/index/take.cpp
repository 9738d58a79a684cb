#include <vector>

#include "math/indexed.h"
#include "ops/common/elements.h"

// Operators whose indices count the elements of self in row-major order.
namespace foothill::ops {

extern constexpr Rules aclnnTakeRules{kExact,
                                      {rule::dtypes("self", {.any = kMovable, .chips = kNumbers}),
                                       rule::sameDType("self out"), rule::dtypes("index", kIndices)}};
void aclnnTake(Graph& g, Input self, Input index, Output out) {
  const Value x = flatten(elementsOf(g, self));
  if (!index.empty()) require::notEmpty(self);
  storeElements(g, reshape(gather(x, 0, flatten(g.strided(index)), NegativeIndices::kWrap), index.shape()), out);
}

extern constexpr Rules aclnnInplacePutRules{
    kExact, {rule::dtypes("selfRef", kCore), rule::sameDType("selfRef source"), rule::dtypes("index", kIndices)}};
void aclnnInplacePut(Graph& g, Output selfRef, Input index, Input source, bool accumulate) {
  const Value x = elementsOf(g, selfRef);
  require::countIs(source, index.count());
  if (index.empty()) return;
  require::notEmpty(selfRef);

  const Value places = flatten(g.strided(index)), updates = flatten(elementsOf(g, source));
  const FoothillReduce reduce = accumulate ? FOOTHILL_REDUCE_ADD : FOOTHILL_REDUCE_REPLACE;
  if (selfRef.contiguous() || x.rank() == 1) {
    return g.store(updateAlong(flatten(x), 0, places, updates, reduce, NegativeIndices::kWrap),
                   flatten(g.target(selfRef)));
  }
  // By coordinates, since flattening would copy all of self.
  const Value checked = checkedIndex(places, x.count(), NegativeIndices::kWrap);
  std::vector<Value> coordinates;
  coordinates.reserve(x.rank());
  for (int axis = 0; axis < x.rank(); ++axis) coordinates.push_back(coordinateOf(checked, x.shape(), axis));
  g.store(updateAt(x, 0, coordinates, updates, reduce, NegativeIndices::kFault), selfRef);
}

}  // namespace foothill::ops
