#pragma once

#include "backends/cpu/nodes/traits.h"
#include "ir/window.h"
#include "kernels/cpu/conv/patches.h"

namespace foothill::backends::cpu {

// One F32 copy of a convolution's x, with its padding, in which the elements that a tap reads for a row of results are
// consecutive: a row holds those at 0, stride, 2 stride..., then those at 1, stride + 1..., and so on.
class StagedImages {
 public:
  explicit StagedImages(const Job& job);

  // Where rows of results are short, as in a weight gradient, the batch lies innermost, to lengthen the runs. The
  // columns of the patches are then [O..., N], and cover the whole batch.
  bool hasBatchInside() const { return batchInside_; }
  // Saturates.
  int64_t bytes() const;
  void fill(std::byte* memory);

  // Of `count` images of the batch, from `first` on.
  Patches patches(int64_t first, int64_t count, int64_t group) const;

 private:
  int64_t tapOffset(int axis, int64_t tap) const;
  void copyPhase(int64_t phase) const;

  const View& x_;
  const View& w_;
  Window window_;
  bool batchInside_;
  int64_t phases_;
  Shape shape_;  // as x, with the phases of a row as its extent times phases_
  Shape strides_;
  int64_t depth_;
  int64_t runsOfImage_;
  int64_t* rows_ = nullptr;
  int64_t* runs_ = nullptr;
  float* images_ = nullptr;
};

}  // namespace foothill::backends::cpu
