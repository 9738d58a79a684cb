// The definition of Matmul.
#pragma once

#include "kernels/reference/tensor.h"

namespace foothill::reference {

// `bias` may be null. Floating sums are in F64.
void matmul(const Tensor& a, const Tensor& b, const Tensor* bias, const Tensor& out);

}  // namespace foothill::reference
