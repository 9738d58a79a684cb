#pragma once

#include <span>

#include "kernels/cpu/move.h"

// Factorisations of one F64 matrix, by Eigen. The operands are those of the node with the same name. Each returns
// false, with nothing written, for a matrix whose special values, scale or rank it cannot be trusted with.
namespace foothill::kernels::cpu {

struct Doubles {
  Grid grid;
  int64_t rows;
  int64_t columns;
};
using Factorization = bool(std::span<const Doubles> inputs, std::span<const Doubles> outputs,
                           std::span<const int64_t> attributes);

// Whether these were compiled for AVX2, which the caller must then look for.
extern const bool kFactorizesWithAvx2;

Factorization solveLower;
Factorization findLu;
Factorization findCholesky;
Factorization findQr;
Factorization findSvd;

}  // namespace foothill::kernels::cpu
