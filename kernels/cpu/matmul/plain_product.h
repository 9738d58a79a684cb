#pragma once

#include "kernels/cpu/matmul/matrix.h"

namespace foothill::kernels::cpu {

// c = a b + bias for one row of a and c, where all are of one complex or 64-bit type. bias may be absent.
void multiplyPlainRow(const Matrix& a, const Matrix& b, const Matrix& bias, const Matrix& c, int64_t depth,
                      int64_t columns);

}  // namespace foothill::kernels::cpu
