// PyTorch's CPU kernels as the benchmark's peer. Its headers, slow to compile, stay behind this.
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
  aclFormat format = ACL_FORMAT_ND;
};

struct TensorList {
  std::vector<Tensor> members;
};

struct IntArray {
  Shape values;
};

// A parameter of phase one. C numbers are scalars too.
using Argument = std::variant<std::nullptr_t, Tensor, HostScalar, const char*, TensorList, IntArray>;

struct Equivalent {
  // Throws std::exception if PyTorch refuses the arguments.
  std::function<void()> run;
  // Where PyTorch has no form that takes its outputs, `run` allocates them, and this copies them to ours.
  std::function<void()> deliver;
};

// Empty in a build without PyTorch.
std::string version();
void setThreads(int count);

// What the call named, such as "aclnnMul", does, in PyTorch's operators. Empty if it lacks that, or one of the dtypes.
Equivalent equivalentOf(std::string_view call, const std::vector<Argument>& arguments);

}  // namespace foothill::test::pytorch
