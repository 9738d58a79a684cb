#pragma once

#include "kernels/cpu/matmul/matrix.h"
#include "kernels/cpu/move.h"

namespace foothill::kernels::cpu {

// c += factor a b in F64, on this thread. The rows or the columns of a and b are consecutive.
struct DoubleProduct {
  Grid a;
  Grid b;
  RowsOf<double> c;
  int64_t rows;
  int64_t columns;
  int64_t depth;
  double factor;
};
void addProduct(const DoubleProduct& product);

}  // namespace foothill::kernels::cpu
