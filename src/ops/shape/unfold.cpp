#include "math/indexed.h"
#include "ops/common/elements.h"

namespace foothill::ops {

extern constexpr Rules aclnnUnfoldGradRules{kExact,
                                            {rule::dtypes("gradOut", {.any = kCore, .chips = kSingleOrHalf}),
                                             rule::sameDType("gradOut gradIn"), rule::range("step", 1)}};
void aclnnUnfoldGrad(Graph& g, Input gradOut, IntArray inputSizes, int64_t dim, int64_t size, int64_t step,
                     Output gradIn) {
  const Value grad = elementsOf(g, gradOut);
  require::shapeIs(gradIn, Shape(inputSizes.dims()));
  const Value target = atLeastRank1(g.target(gradIn));
  const int axis = require::axisOf(gradIn, "dim", dim);
  if (g.chip() != Chip::kAny && axis < gradIn.rank() - 2) {
    refuse("dim is {}, but on this chip must be one of the last two axes of gradIn, of rank {}", dim, gradIn.rank());
  }
  const int64_t extent = target.extent(axis);
  require::within("size", size, 0, extent);
  const int64_t count = (extent - size) / step + 1;
  Shape unfolded = gradIn.rank() == 0 ? Shape() : withExtent(gradIn.shape(), axis, count);
  unfolded.push(size);
  require::shapeIs(gradOut, unfolded);
  if (gradOut.empty()) return g.store(g.constant(0, gradIn.dtype()), target);
  if (gradIn.rank() == 0) return g.store(grad, target);

  const Value sources = flatten(windows(iota(g, extent), 0, size, count == 1 ? 1 : step));
  g.store(sumInto(extent, axis, sources, flatten(moveAxis(grad, -1, axis + 1), axis, axis + 1)), target);
}

}  // namespace foothill::ops
