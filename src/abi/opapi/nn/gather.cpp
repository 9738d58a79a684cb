#include "ops/gather.h"

#include <aclnnop/aclnn_gather.h>
#include <aclnnop/aclnn_gather_v2.h>
#include <aclnnop/aclnn_index_select.h>

#include "abi/opapi/two_phase.h"

using namespace foothill;
using namespace foothill::abi;

constexpr OperatorFamily kGather{"Gather"};
constexpr OperatorFamily kGatherV2{"GatherV2"};
constexpr OperatorFamily kIndexSelect{"IndexSelect"};

aclnnStatus aclnnGatherGetWorkspaceSize(const aclTensor* self, int64_t dim, const aclTensor* index, aclTensor* out,
                                        uint64_t* workspaceSize, aclOpExecutor** executor) {
  return kGather.prepare("aclnnGather", workspaceSize, executor, ops::gather, In{"self", self}, dim, In{"index", index},
                         Out{"out", out});
}
aclnnStatus aclnnGather(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kGather.launch("aclnnGather", workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnGatherV2GetWorkspaceSize(const aclTensor* self, int64_t dim, const aclTensor* index, aclTensor* out,
                                          uint64_t* workspaceSize, aclOpExecutor** executor) {
  return kGatherV2.prepare("aclnnGatherV2", workspaceSize, executor, ops::gatherV2, In{"self", self}, dim,
                           In{"index", index}, Out{"out", out});
}
aclnnStatus aclnnGatherV2(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kGatherV2.launch("aclnnGatherV2", workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnIndexSelectGetWorkspaceSize(const aclTensor* self, int64_t dim, const aclTensor* index, aclTensor* out,
                                             uint64_t* workspaceSize, aclOpExecutor** executor) {
  return kIndexSelect.prepare("aclnnIndexSelect", workspaceSize, executor, ops::indexSelect, In{"self", self}, dim,
                              In{"index", index}, Out{"out", out});
}
aclnnStatus aclnnIndexSelect(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kIndexSelect.launch("aclnnIndexSelect", workspace, workspaceSize, executor, stream);
}
