#pragma once

#include <cstdint>

#include "base/function_ref.h"
#include "kernels/cpu/matmul/matrix.h"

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

// Each bin of the first `count` of fourierLanes() spectra becomes a row of C64.
void storeSpectra(const double* spectra, int64_t bins, int64_t count, RowsOf<std::byte> to);

}  // namespace foothill::kernels::cpu
