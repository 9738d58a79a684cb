#pragma once

#include <aclnnop/aclnn_grouped_matmul_swiglu_quant_weight_nz.h>

namespace foothill::test {

// The first phase of aclnnGroupedMatmulSwigluQuantWeightNZ, as vLLM-Ascend calls it.
struct LimitedCall {
  decltype(&aclnnGroupedMatmulSwigluQuantWeightNZOfVllmGetWorkspaceSize) phaseOne;
  const aclTensor *x, *weight, *weightScale, *xScale, *groupList;
  double limit;
  aclTensor *output, *outputScale;
  uint64_t workspaceSize = 0;
  aclOpExecutor* executor = nullptr;
  aclnnStatus status = -1;
};

// Each program and library has its own copy, so the call comes from there.
[[maybe_unused]] static void makeFromHere(LimitedCall& call) {
  call.status = call.phaseOne(call.x, call.weight, nullptr, nullptr, call.weightScale, call.xScale, call.groupList,
                              call.limit, call.output, call.outputScale, nullptr, &call.workspaceSize, &call.executor);
}

}  // namespace foothill::test
