// The definitions of the nodes that work along axes.
#pragma once

#include <foothill/backend.h>

#include "kernels/reference/tensor.h"

namespace foothill::reference {

void reduce(FoothillReduction reduction, const Tensor& x, Axes axes, const Tensor& out);
void scan(FoothillReduction reduction, const Tensor& x, int axis, const Tensor& out);
void argReduce(FoothillReduction reduction, const Tensor& x, int axis, const Tensor& values, const Tensor& indices);
void sort(const Tensor& x, int axis, bool descending, const Tensor& values, const Tensor& indices);
void compact(const Tensor& mask, const Tensor& places, const Tensor& count);

}  // namespace foothill::reference
