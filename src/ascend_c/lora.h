#pragma once

#include <span>

#include "base/dtype.h"
#include "runtime/state/compiled_kernel.h"

// What vLLM-Ascend's four kernels for LoRA compute. Each token is multiplied by the matrix of its adapter, and one
// whose adapter is below 0 is skipped. A launch does not say how many adapters there are, so no graph can describe it.
namespace foothill::ascend_c {

struct LoraKernel {
  const char* name;
  DType dtype;
  // y[token] += weight[adapter] x[token], into some columns of y. Or else it shrinks: y[token] = scale times that.
  bool expands;
  bool segmented;  // adapters are given for runs of tokens, with their lengths
};

// Null for any other name.
const LoraKernel* loraKernelNamed(std::string_view name);

runtime::CompiledKernel loraLaunch(const LoraKernel& kernel, uint32_t blocks, std::span<const std::byte> arguments);

}  // namespace foothill::ascend_c
