#include "ops/index_update.h"

#include <aclnnop/aclnn_index_add.h>
#include <aclnnop/aclnn_index_copy.h>

#include "abi/opapi/two_phase.h"
#include "ops/in_place.h"

using namespace foothill;
using namespace foothill::abi;

constexpr OperatorFamily kIndexCopy{"IndexCopy"};
constexpr OperatorFamily kIndexAdd{"IndexAdd"};

aclnnStatus aclnnIndexCopyGetWorkspaceSize(aclTensor* selfRef, int64_t dim, const aclTensor* index,
                                           const aclTensor* source, aclTensor* outRef, uint64_t* workspaceSize,
                                           aclOpExecutor** executor) {
  return kIndexCopy.prepare("aclnnIndexCopy", workspaceSize, executor, ops::indexCopy, In{"selfRef", selfRef}, dim,
                            In{"index", index}, In{"source", source}, Out{"outRef", outRef});
}
aclnnStatus aclnnIndexCopy(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kIndexCopy.launch("aclnnIndexCopy", workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnInplaceIndexCopyGetWorkspaceSize(aclTensor* selfRef, int64_t dim, const aclTensor* index,
                                                  const aclTensor* source, uint64_t* workspaceSize,
                                                  aclOpExecutor** executor) {
  return kIndexCopy.prepare("aclnnInplaceIndexCopy", workspaceSize, executor, ops::kInPlace<ops::indexCopy>,
                            Out{"selfRef", selfRef}, dim, In{"index", index}, In{"source", source});
}
aclnnStatus aclnnInplaceIndexCopy(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                                  aclrtStream stream) {
  return kIndexCopy.launch("aclnnInplaceIndexCopy", workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnIndexAddGetWorkspaceSize(const aclTensor* self, int64_t dim, const aclTensor* index,
                                          const aclTensor* source, const aclScalar* alpha, aclTensor* out,
                                          uint64_t* workspaceSize, aclOpExecutor** executor) {
  return kIndexAdd.prepare("aclnnIndexAdd", workspaceSize, executor, ops::indexAdd, In{"self", self}, dim,
                           In{"index", index}, In{"source", source}, In{"alpha", alpha}, Out{"out", out});
}
aclnnStatus aclnnIndexAdd(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kIndexAdd.launch("aclnnIndexAdd", workspace, workspaceSize, executor, stream);
}
