#include "ops/common/reduction.h"

namespace foothill::ops {
namespace {

void storeCombined(Graph& g, FoothillOp op, InputList tensors, Output out) {
  constexpr DTypeSet kOnChips = kSingleOrHalf | kIndices | DTypeSet{DType::kI8, DType::kU8};
  require::dtypeIn(onChipsOnly(kOnChips, kCoreReals)[g.chip()], out);
  if (tensors.empty()) refuse("{} has no members, but needs at least one", tensors.name());
  Shape shape;
  Value total;
  for (Input member : tensors) {
    require::sameDType(member, out);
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

void aclnnSum(Graph& g, InputList tensors, Output out) { storeCombined(g, FOOTHILL_OP_ADD, tensors, out); }

void aclnnMaxN(Graph& g, InputList tensors, Output out) { storeCombined(g, FOOTHILL_OP_MAXIMUM, tensors, out); }

void aclnnMinN(Graph& g, InputList tensors, Output out) { storeCombined(g, FOOTHILL_OP_MINIMUM, tensors, out); }

}  // namespace foothill::ops
