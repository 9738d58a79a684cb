#include "kernels/cpu/elementwise.h"

#include <algorithm>
#include <initializer_list>

#include "kernels/cpu/pointwise/families.h"

namespace foothill::kernels::cpu {
namespace {

class KernelsByNode {
 public:
  KernelsByNode(std::initializer_list<Family> families) {
#define FOOTHILL_NODE_NAME(upper, camel) #camel,
    static constexpr std::array<std::string_view, FOOTHILL_OP_COUNT> kNames{FOOTHILL_OPS(FOOTHILL_NODE_NAME)};
#undef FOOTHILL_NODE_NAME
    for (const Family family : families) {
      for (const NodeKernels& kernels : family) {
        byNode_.at(static_cast<size_t>(std::ranges::find(kNames, kernels.node) - kNames.begin())) = &kernels.byType;
      }
    }
  }

  Kernel find(FoothillOp op, DType dtype) const {
    return byNode_[op] != nullptr ? (*byNode_[op])[static_cast<size_t>(dtype)] : Kernel();
  }

 private:
  std::array<const KernelsByType*, FOOTHILL_OP_COUNT> byNode_{};
};

}  // namespace

Kernel elementwiseKernel(FoothillOp op, DType dtype) {
  static const KernelsByNode kKernels{arithmeticKernels(), comparisonKernels(), bitKernels(), functionKernels()};
  return kKernels.find(op, dtype);
}

Kernel comparisonAsNumberKernel(FoothillOp op, DType dtype) {
  static const KernelsByNode kKernels{comparisonAsNumberKernels()};
  return kKernels.find(op, dtype);
}

}  // namespace foothill::kernels::cpu
