// The definition of Convolution.
#pragma once

#include <span>

#include "kernels/reference/tensor.h"

namespace foothill::reference {

// `bias` may be null. `geometry` holds a stride, a dilation and a padding for each axis of the image.
void convolve(const Tensor& x, const Tensor& w, const Tensor* bias, std::span<const int64_t> geometry, const Tensor& y);

}  // namespace foothill::reference
