#include "ops/common/scatter_ranges.h"

namespace foothill::ops {
namespace {

constexpr DTypeSet kUpdatedOn910B = kSingleOrHalf | DTypeSet{DType::kI8, DType::kI32};

}  // namespace

extern constexpr Rules aclnnInplaceScatterUpdateRules{
    kExact,
    {rule::dtypes("data", {.any = kUpdatedOn910B | kFloat8 | DTypeSet{DType::kU8}, .ascend910B = kUpdatedOn910B}),
     rule::dtypes("indices", kIndices), rule::sameDType("data updates"), rule::notEmpty("data indices updates"),
     rule::ranks("data", 2, kMaxRank)}};
void aclnnInplaceScatterUpdate(Graph& g, Output data, Input indices, Input updates, int64_t axis) {
  require::equalRank(updates, data);
  const int alongAxis = rangeAxis(data, axis, 2, kMaxRank, data.rank() - 1);
  checkRanges(data, indices, updates, alongAxis);

  scatterRanges(g, data, indices, g.contiguous(updates), alongAxis);
}

}  // namespace foothill::ops
