#include "ops/common/definition.h"

namespace foothill::ops {

extern constexpr Rules aclnnConfusionTransposeRules{
    kExact,
    {rule::dtypes("x", kReals), rule::sameDType("x out"), rule::length("perm shape", 1, kMaxRank),
     rule::range("perm shape", 0)}};
void aclnnConfusionTranspose(Graph& g, Input x, IntArray perm, IntArray shape, bool transposeFirst, Output out) {
  const Value given = g.load(x);
  if (elementCount(shape.dims()) != x.count()) {
    refuse("shape is {}, but must have as many elements as x, which has shape {}", shape.dims(), x.shape());
  }
  const int rank = transposeFirst ? x.rank() : shape.count();
  Axes named;
  for (const int64_t axis : perm) named = axis < rank ? named | Axes::only(static_cast<int>(axis)) : named;
  if (perm.count() != rank || named.bits != Axes::all(rank).bits) {
    refuse("perm is {}, but must name each of {} axes once", perm.dims(), rank);
  }
  const Value result = transposeFirst ? reshape(permute(given, perm.dims()), shape.dims())
                                      : permute(reshape(given, shape.dims()), perm.dims());
  require::shapeIs(out, result.shape());
  g.store(result, out);
}

}  // namespace foothill::ops
