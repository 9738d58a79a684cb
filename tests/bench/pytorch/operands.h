// What the files of equivalents share.
#pragma once

#include <ATen/core/Tensor.h>
#include <ATen/ops/empty.h>

#include <map>
#include <string_view>

namespace foothill::test::pytorch {

// The arguments by position. A scalar is also held as the tensor that PyTorch would wrap it in. An in-place form has
// its first argument again at the end.
struct Operands {
  std::vector<at::Tensor> t;
  std::vector<at::Scalar> s;
  std::vector<std::vector<at::Tensor>> lists;
  std::vector<std::vector<int64_t>> ints;
  // Keeps its memory from one run to the next.
  at::Tensor floats = at::empty({0});
  at::Tensor codes;
  // What a function that allocates its outputs returned, and the arguments that those stand for.
  std::vector<at::Tensor> results;
  std::vector<at::Tensor> outputs;
};

// By the name less "aclnn" and "Inplace".
using Equivalents = std::map<std::string_view, void (*)(Operands&)>;

Equivalents pointwiseAndIndexedEquivalents();
Equivalents layerEquivalents();

}  // namespace foothill::test::pytorch
