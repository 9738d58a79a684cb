#pragma once

#include <array>
#include <span>
#include <string_view>

#include "base/dtype.h"
#include "kernels/cpu/row.h"

// The families of elementwise kernels. They know nodes by name, so that a new kind of node recompiles none of them.
namespace foothill::kernels::cpu {

using KernelsByType = std::array<Kernel, kDTypeLimit>;

struct NodeKernels {
  std::string_view node;
  KernelsByType byType;
};
using Family = std::span<const NodeKernels>;

Family arithmeticKernels();
Family comparisonKernels();
// Comparisons whose result is 1 or 0 in the floating dtype of their inputs.
Family comparisonAsNumberKernels();
Family bitKernels();
Family functionKernels();

}  // namespace foothill::kernels::cpu
