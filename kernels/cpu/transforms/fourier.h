#pragma once

#include <cstdint>

#include "base/function_ref.h"

namespace foothill::kernels::cpu {

// The most transforms that can run together, each in a lane.
int64_t fourierLanes();

// Transforms of `points` complex numbers, or if `real` of twice as many real ones, which give points + 1 bins. In the
// signal and the spectrum, each F64 part is a run of `lanes`, which is 1 or fourierLanes(). The signal starts as zeros.
struct Transforms {
  int64_t points;
  bool real;
  int64_t lanes;
  int64_t begin;
  int64_t end;
  FunctionRef<void(int64_t group, double* signal)> load;
  FunctionRef<void(int64_t group, double* spectrum)> store;
};
void transformGroups(const Transforms& transforms);

}  // namespace foothill::kernels::cpu
