#include <vector>

#include "math/indexed.h"
#include "ops/common/elements.h"

// Operators whose indices count the elements of self in row-major order.
namespace foothill::ops {

void aclnnTake(Graph& g, Input self, Input index, Output out) {
  const Value x = flatten(elementsOf(g, dtypesOf(kMovable, kNumbers), self, out));
  require::dtypeIn(kIndices, index);
  if (!index.empty()) require::notEmpty(self);
  storeElements(g, reshape(gather(x, 0, flatten(g.strided(index)), NegativeIndices::kWrap), index.shape()), out);
}

void aclnnInplacePut(Graph& g, Output selfRef, Input index, Input source, bool accumulate) {
  const Value x = elementsOf(g, dtypesOf(kCore, kCore), selfRef, source);
  require::dtypeIn(kIndices, index);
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
