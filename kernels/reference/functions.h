// The definition of the nodes of the class Function.
#pragma once

#include <foothill/backend.h>

#include <span>

#include "kernels/reference/tensor.h"

namespace foothill::reference {

// C's function in a wider type, rounded to `result`.
Element evaluateFunction(FoothillOp op, std::span<const Element> operands, DType result);

}  // namespace foothill::reference
