#pragma once

#include <foothill/backend.h>

#include "base/dtype.h"
#include "kernels/cpu/row.h"

namespace foothill::kernels::cpu {

// The kernel of an elementwise node whose inputs have `dtype`; false if there is none.
Kernel elementwiseKernel(FoothillOp op, DType dtype);

// A comparison and the cast of its result back to `dtype`, as in-place comparisons need; false if there is none.
Kernel comparisonAsNumberKernel(FoothillOp op, DType dtype);

}  // namespace foothill::kernels::cpu
