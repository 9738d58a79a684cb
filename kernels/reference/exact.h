// The definition of the nodes of FOOTHILL_EXACT_OPS.
#pragma once

#include <foothill/backend.h>

#include <span>

#include "kernels/reference/tensor.h"

namespace foothill::reference {

Element evaluateExact(FoothillOp op, std::span<const Element> operands, DType result);

}  // namespace foothill::reference
