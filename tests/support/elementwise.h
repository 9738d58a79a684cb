// Operators that are exact and broadcast all their tensors, for the tests that compare backends bit for bit.
#pragma once

#include "tests/support/op.h"

namespace foothill::test {

struct ElementwiseOp {
  Op op;
  // A letter for each parameter: x data, m a mask, s a scalar, d the dtype of out, o out, b an out that is usually
  // BOOL.
  std::string roles;
};

// Arithmetic, comparisons, selection and moves, in all their forms.
const std::vector<ElementwiseOp>& elementwiseOps();

}  // namespace foothill::test
