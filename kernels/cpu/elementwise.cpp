#include "kernels/cpu/elementwise.h"

#include <algorithm>
#include <initializer_list>

#include "base/node_kinds.h"
#include "kernels/cpu/pointwise/families.h"

namespace foothill::kernels::cpu {
namespace {

class KernelsByNode {
 public:
  KernelsByNode(std::initializer_list<Family> families) {
    for (const Family family : families) {
      for (const NodeKernels& kernels : family) {
        const auto kind = std::ranges::find(kNodeKinds, kernels.node, &NodeKind::name);
        byNode_.at(static_cast<size_t>(kind - kNodeKinds.begin())) = &kernels.byType;
      }
    }
  }

  Kernel find(FoothillOp op, DType dtype) const {
    return byNode_[op] != nullptr ? (*byNode_[op])[static_cast<size_t>(dtype)] : Kernel();
  }

 private:
  std::array<const KernelsByType*, kNodeLimit> byNode_{};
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
