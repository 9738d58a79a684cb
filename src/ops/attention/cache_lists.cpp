// Caches that are kept as one tensor for each sequence.
#include "math/indexed.h"
#include "ops/common/elements.h"

namespace foothill::ops {

extern constexpr Rules aclnnScatterListRules{
    kExact,
    {rule::dtypes("updates", kSingleOrHalf | (kIntegers - kLargeUnsigned)), rule::sameDType("updates varRef"),
     rule::dtypes("indice", kIndices), rule::dtypes("mask", {DType::kU8}), rule::ranks("updates", 2, kMaxRank),
     rule::words("reduce", "update")}};

void aclnnScatterList(Graph& g, OutputList varRef, Input indice, Input updates, OptionalInput mask,
                      OptionalText /*reduce*/, int64_t axis) {
  const int along = require::axisOf(updates, "axis", axis) - 1;
  if (along < 0) refuse("axis is {}, but must not be the first of updates", axis);
  const Shape members{varRef.count()};
  require::shapeIs(updates, withExtent(updates.shape(), 0, members[0]));
  require::shapeIs(indice, members);
  if (mask) require::shapeIs(mask, members);
  if (varRef.empty()) return;

  const Dims piece = updates.shape().part(1, updates.rank());
  require::rankIs(varRef[0], piece.size());
  const Shape shape = withExtent(piece, along, std::max(piece[along], varRef[0].shape()[along]));
  const Value all = g.load(updates);
  const Value isWritten = mask ? notEqual(g.load(mask), 0) : Value();
  const Value given = g.load(indice, DType::kI64);
  const Value begins = unsqueeze(mask ? where(isWritten, given, 0) : given, 1);
  // All are checked before any member is written.
  const Value places = checkedIndex(begins + iota(g, piece[along]), shape[along]);
  for (int member = 0; member < varRef.count(); ++member) {
    Output cache = varRef[member];
    require::shapeIs(cache, shape);
    const Value old = g.load(cache);
    Value written = pick(all, 0, member);
    // A member that is skipped rewrites its own first places.
    if (mask) written = where(pick(isWritten, 0, member), written, slice(old, along, 0, piece[along]));
    g.store(updateAlong(old, along, pick(places, 0, member), written, FOOTHILL_REDUCE_REPLACE), cache);
  }
}

}  // namespace foothill::ops
