#pragma once

#include <foothill/backend.h>

#include "base/dtype.h"
#include "kernels/cpu/row.h"

namespace foothill::kernels::cpu {

// (x, scale, zeroPoint), as the Quantize node has them; false for other dtypes.
Kernel quantizeKernel(DType from, DType to, FoothillRounding rounding);

}  // namespace foothill::kernels::cpu
