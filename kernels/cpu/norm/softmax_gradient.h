#pragma once

#include <cstddef>
#include <cstdint>

#include "base/dtype.h"

namespace foothill::kernels::cpu {

inline constexpr int64_t kShortestSoftmaxGradient = 16;

// One line of the node SoftmaxGradient. `out` overlaps neither input.
using SoftmaxGradientKernel = void (*)(const std::byte* grad, const std::byte* y, std::byte* out, int64_t length);
SoftmaxGradientKernel softmaxGradientKernel(DType dtype, bool logarithm);

}  // namespace foothill::kernels::cpu
