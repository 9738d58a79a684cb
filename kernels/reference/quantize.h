// The definitions of Quantize and UnpackInt4.
#pragma once

#include <foothill/backend.h>

#include "kernels/reference/tensor.h"

namespace foothill::reference {

void quantize(const Tensor& x, const Tensor& scale, const Tensor& zeroPoint, FoothillRounding rounding,
              const Tensor& output);

void unpackInt4(const Tensor& packed, const Tensor& output);

}  // namespace foothill::reference
