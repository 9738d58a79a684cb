#pragma once

#include "math/axis.h"
#include "ops/common/definition.h"

// What the operators that work along axes share.
namespace foothill::ops {

inline constexpr ChipDTypes kStatisticTypes{.any = kFloats, .chips = kSingleOrHalf};

// The axes of `self` that a call reduces, and whether its outputs keep them.
class Reduction {
 public:
  // Over every axis.
  explicit Reduction(Input self) : Reduction(self, Axes::all(kMaxRank), false) {}
  Reduction(Input self, Axes axes, bool keepDim) : self_(self), axes_(axes), keepDim_(keepDim) { self.checkRank(); }
  Reduction(Input self, int64_t dim, bool keepDim)
      : Reduction(self, Axes::only(require::axisOf(self, "dim", dim)), keepDim) {}
  // No axis at all means every one, or none if `noneIfEmpty`.
  Reduction(Input self, IntArray dims, bool keepDim, bool noneIfEmpty = false)
      : Reduction(self, noneIfEmpty && dims.empty() ? Axes{} : require::axesOf(self, dims), keepDim) {}

  Axes axes() const { return {axes_.bits & Axes::all(self_.rank()).bits}; }
  // The first of them.
  int axis() const { return __builtin_ctz(axes_.bits); }

  // For reductions that have no result for no elements.
  void requireTerms() const;
  // Refuses an output of another shape than the reduced one. Rank 0 may be given as [1].
  void store(Value value, Output out) const;

 private:
  Input self_;
  Axes axes_;
  bool keepDim_;
};

}  // namespace foothill::ops
