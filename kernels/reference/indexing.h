// The definitions of the indexed nodes. `output` must lie apart from the inputs: a bad index leaves it half written.
#pragma once

#include <foothill/backend.h>

#include "kernels/reference/tensor.h"

namespace foothill::reference {

void scatterElements(const Tensor& self, const Tensor& index, const Tensor& updates, int axis, FoothillReduce reduce,
                     bool wrap, const Tensor& output);

void gatherElements(const Tensor& self, const Tensor& index, int axis, bool wrap, const Tensor& output);

void scatterRanges(const Tensor& self, const Tensor& indices, const Tensor& updates, int axis, const Tensor& output);

}  // namespace foothill::reference
