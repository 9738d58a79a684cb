#include "ops/common/scatter_ranges.h"

namespace foothill::ops {
namespace {

constexpr DTypeSet kScatterUpdateBasicTypes = kHalves | DTypeSet{DType::kF32, DType::kI8, DType::kI32};
constexpr DTypeSet kScatterUpdateTypes = kScatterUpdateBasicTypes | kFloat8 | DTypeSet{DType::kU8};
constexpr PerChip<DTypeSet> kScatterUpdateRules{
    .any = kScatterUpdateTypes, .ascend910B = kScatterUpdateBasicTypes, .ascend950 = kScatterUpdateTypes};

}  // namespace

void aclnnInplaceScatterUpdate(Graph& g, Output data, Input indices, Input updates, int64_t axis) {
  require::dtypeIn(kScatterUpdateRules[g.chip()], data);
  require::dtypeIn(kIndices, indices);
  require::sameDType(updates, data);
  for (const Operand* operand : {&data, &indices, &updates}) require::notEmpty(*operand);
  require::equalRank(updates, data);
  const int alongAxis = rangeAxis(data, axis, 2, kMaxRank, data.rank() - 1);
  checkRanges(data, indices, updates, alongAxis);

  scatterRanges(g, data, indices, g.contiguous(updates), alongAxis);
}

}  // namespace foothill::ops
