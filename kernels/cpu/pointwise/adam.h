#pragma once

#include <cstddef>
#include <cstdint>

#include "base/dtype.h"

namespace foothill::kernels::cpu {

// The node AdamStep on dense tensors of one dtype. Any output may be the very same memory as any input.
struct AdamUpdate {
  DType dtype;
  const std::byte *x, *m, *v, *grad;
  std::byte *nextX, *nextM, *nextV;
  float sign;  // of the gradient
  float share1, beta2, share2, correction2, eps;
  float kept;  // of x
  float rate;
};
void updateByAdam(const AdamUpdate& update, int64_t begin, int64_t end);

}  // namespace foothill::kernels::cpu
