// PyTorch's CPU kernels as a peer for the oracle tests and the benchmark. Its headers, slow to compile, stay behind
// this.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "tests/support/layout.h"

namespace foothill::test::pytorch {

// Memory that the host can address.
struct Tensor {
  aclDataType dtype;
  View view;
  void* data;
};

// A parameter of phase one. Integer parameters are scalars too.
using Argument = std::variant<std::nullptr_t, Tensor, HostScalar, const char*>;

// Empty in a build without PyTorch.
std::string version();
void setThreads(int count);

// What the call named, such as "aclnnMul", does, in PyTorch's operators. Outputs and temporaries are allocated before
// it runs. Empty if PyTorch lacks one of the dtypes. Running it throws std::exception if PyTorch refuses the arguments.
std::function<void()> equivalentOf(std::string_view call, const std::vector<Argument>& arguments);

}  // namespace foothill::test::pytorch
