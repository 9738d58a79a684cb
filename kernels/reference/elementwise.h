// The definition of every elementwise node, Cast included.
#pragma once

#include <foothill/backend.h>

#include <span>

#include "kernels/reference/tensor.h"

namespace foothill::reference {

// One element of the node's output, from the elements of its inputs at the same position.
Element evaluate(FoothillOp op, std::span<const Element> operands, DType result);

void elementwise(FoothillOp op, std::span<const Tensor> inputs, const Tensor& output);

}  // namespace foothill::reference
