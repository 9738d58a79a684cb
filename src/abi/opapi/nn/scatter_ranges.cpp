#include "ops/scatter_ranges.h"

#include <aclnnop/aclnn_quant_scatter.h>
#include <aclnnop/aclnn_quant_scatter_v2.h>
#include <aclnnop/aclnn_scatter_update.h>

#include "abi/opapi/two_phase.h"

using namespace foothill;
using namespace foothill::abi;

constexpr OperatorFamily kQuantScatter{"QuantScatter"};
constexpr OperatorFamily kQuantScatterV2{"QuantScatterV2", {.any = true, .ascend910B = false, .ascend950 = true}};
constexpr OperatorFamily kScatterUpdate{"ScatterUpdate"};

aclnnStatus aclnnInplaceQuantScatterGetWorkspaceSize(aclTensor* selfRef, const aclTensor* indices,
                                                     const aclTensor* updates, const aclTensor* quantScales,
                                                     const aclTensor* quantZeroPoints, int64_t axis, int64_t quantAxis,
                                                     int64_t reduction, uint64_t* workspaceSize,
                                                     aclOpExecutor** executor) {
  return kQuantScatter.prepare("aclnnInplaceQuantScatter", workspaceSize, executor, ops::inplaceQuantScatter,
                               Out{"selfRef", selfRef}, In{"indices", indices}, In{"updates", updates},
                               In{"quantScales", quantScales}, Optional{"quantZeroPoints", quantZeroPoints}, axis,
                               quantAxis, reduction);
}
aclnnStatus aclnnInplaceQuantScatter(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                                     aclrtStream stream) {
  return kQuantScatter.launch("aclnnInplaceQuantScatter", workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnInplaceQuantScatterV2GetWorkspaceSize(aclTensor* selfRef, const aclTensor* indices,
                                                       const aclTensor* updates, const aclTensor* quantScales,
                                                       const aclTensor* quantZeroPoints, int64_t axis,
                                                       int64_t quantAxis, int64_t reduction, const char* roundMode,
                                                       uint64_t* workspaceSize, aclOpExecutor** executor) {
  return kQuantScatterV2.prepare("aclnnInplaceQuantScatterV2", workspaceSize, executor, ops::inplaceQuantScatterV2,
                                 Out{"selfRef", selfRef}, In{"indices", indices}, In{"updates", updates},
                                 In{"quantScales", quantScales}, Optional{"quantZeroPoints", quantZeroPoints}, axis,
                                 quantAxis, reduction, In{"roundMode", roundMode});
}
aclnnStatus aclnnInplaceQuantScatterV2(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                                       aclrtStream stream) {
  return kQuantScatterV2.launch("aclnnInplaceQuantScatterV2", workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnInplaceScatterUpdateGetWorkspaceSize(aclTensor* data, const aclTensor* indices,
                                                      const aclTensor* updates, int64_t axis, uint64_t* workspaceSize,
                                                      aclOpExecutor** executor) {
  return kScatterUpdate.prepare("aclnnInplaceScatterUpdate", workspaceSize, executor, ops::inplaceScatterUpdate,
                                Out{"data", data}, In{"indices", indices}, In{"updates", updates}, axis);
}
aclnnStatus aclnnInplaceScatterUpdate(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                                      aclrtStream stream) {
  return kScatterUpdate.launch("aclnnInplaceScatterUpdate", workspace, workspaceSize, executor, stream);
}
