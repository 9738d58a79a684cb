// The definitions of SolveLower, Lu, Cholesky, Qr and Svd.
#pragma once

#include <foothill/backend.h>

#include <span>

#include "kernels/reference/tensor.h"

namespace foothill::reference {

// One of those nodes, on the matrices at `batch`, a position on the leading axes of its outputs.
void factorize(FoothillOp op, std::span<const Tensor> inputs, std::span<const Tensor> outputs,
               std::span<const int64_t> attributes, const Position& batch);

}  // namespace foothill::reference
