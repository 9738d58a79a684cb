#pragma once

#include "kernels/cpu/pointwise/families.h"

namespace foothill::kernels::cpu {

// The functions of SLEEF that compiled kernels call, but that are no node.
Family libraryKernels();

}  // namespace foothill::kernels::cpu
