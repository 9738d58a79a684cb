// Every operator, for the tests and benchmarks that apply to all of them. A new operator adds one row.
#pragma once

#include "tests/support/call.h"

namespace foothill::test {

struct ElementwiseOp {
  Op op;
  // A letter for each parameter: x data, m a mask, s a scalar, d the dtype of out, o out, b an out that is usually
  // BOOL.
  std::string_view roles;
};

const std::vector<ElementwiseOp>& elementwiseOps();

struct SampleCall {
  Op op;
  Args args;
};

// One valid call of each operator, with host tensors.
std::vector<SampleCall> sampleCalls();

}  // namespace foothill::test
