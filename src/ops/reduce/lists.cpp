#include "ops/common/reduction.h"

namespace foothill::ops {
namespace {

constexpr Rules kCombined{
    kExact,
    {rule::dtypes("out", {.any = kCoreReals, .chips = kCoreReals - DTypeSet{DType::kBool, DType::kI16, DType::kF64}}),
     rule::sameDType("out tensors"), rule::length("tensors", 1)}};

void storeCombined(Graph& g, FoothillOp op, InputList tensors, Output out) {
  Shape shape;
  Value total;
  for (Input member : tensors) {
    member.checkRank();
    if (!broadcastInto(shape, member.shape())) {
      refuse("{} has shape {}, which does not broadcast with the members before it", member.name(), member.shape());
    }
    total = total ? pointwise(op, {total, g.loadWide(member)}) : g.loadWide(member);
  }
  require::shapeIs(out, shape);
  g.store(total, out);
}

}  // namespace

extern constexpr Rules aclnnSumRules = kCombined;
void aclnnSum(Graph& g, InputList tensors, Output out) { storeCombined(g, FOOTHILL_OP_ADD, tensors, out); }

extern constexpr Rules aclnnMaxNRules = kCombined;
void aclnnMaxN(Graph& g, InputList tensors, Output out) { storeCombined(g, FOOTHILL_OP_MAXIMUM, tensors, out); }

extern constexpr Rules aclnnMinNRules = kCombined;
void aclnnMinN(Graph& g, InputList tensors, Output out) { storeCombined(g, FOOTHILL_OP_MINIMUM, tensors, out); }

}  // namespace foothill::ops
