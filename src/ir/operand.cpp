#include "ir/operand.h"

#include "base/error.h"

namespace foothill {

void Operand::refuseRank() const { refuse("{} has rank {}, but the most is {}", name_, rank(), kMaxRank); }

void Operand::refuseFlaw() const {
  const TensorView& view = *view_;
  if (view.facts.flaw == ViewFlaw::kNegativeExtent) {
    refuse("{} has shape {}, but an extent must not be negative", name_, view.shape);
  }
  const std::string described =
      format("{} has shape {}, strides {} and offset {}", name_, view.shape, view.strides, view.offset);
  if (view.facts.flaw == ViewFlaw::kOverflow)
    refuse("{}, but its size and reach in bytes must fit in 63 bits", described);
  refuse("{}, so it reaches elements {} to {}, but its storage shape {} holds {}", described, view.facts.lowest,
         view.facts.highest, view.storageShape, elementCount(view.storageShape));
}

}  // namespace foothill
