#pragma once

#include "base/dtype.h"
#include "kernels/cpu/row.h"

namespace foothill::kernels::cpu {

// The kernels that make up a cast, in order. Going through a few hub types keeps their number linear in the dtypes.
// A route has no steps if the bits stay as they are.
class CastRoute {
 public:
  static constexpr int kMaxSteps = 6;

  CastRoute(DType from, DType to);

  bool exists() const { return exists_; }
  const Kernel* begin() const { return steps_; }
  const Kernel* end() const { return steps_ + count_; }

 private:
  void extend(DType from, DType to);
  void append(const Kernel& kernel);

  Kernel steps_[kMaxSteps];
  int count_ = 0;
  bool exists_ = true;
};

}  // namespace foothill::kernels::cpu
