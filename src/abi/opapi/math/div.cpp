#include "ops/div.h"

#include <aclnnop/aclnn_div.h>

#include "abi/opapi/two_phase.h"
#include "ops/in_place.h"

using namespace foothill;
using namespace foothill::abi;

constexpr OperatorFamily kDiv{"Div"};

aclnnStatus aclnnDivGetWorkspaceSize(const aclTensor* self, const aclTensor* other, aclTensor* out,
                                     uint64_t* workspaceSize, aclOpExecutor** executor) {
  return kDiv.prepare("aclnnDiv", workspaceSize, executor, ops::div, In{"self", self}, In{"other", other},
                      Out{"out", out});
}
aclnnStatus aclnnDiv(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kDiv.launch("aclnnDiv", workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnInplaceDivGetWorkspaceSize(aclTensor* selfRef, const aclTensor* other, uint64_t* workspaceSize,
                                            aclOpExecutor** executor) {
  return kDiv.prepare("aclnnInplaceDiv", workspaceSize, executor, ops::kInPlace<ops::div>, Out{"selfRef", selfRef},
                      In{"other", other});
}
aclnnStatus aclnnInplaceDiv(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kDiv.launch("aclnnInplaceDiv", workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnDivsGetWorkspaceSize(const aclTensor* self, const aclScalar* other, aclTensor* out,
                                      uint64_t* workspaceSize, aclOpExecutor** executor) {
  return kDiv.prepare("aclnnDivs", workspaceSize, executor, ops::divs, In{"self", self}, In{"other", other},
                      Out{"out", out});
}
aclnnStatus aclnnDivs(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kDiv.launch("aclnnDivs", workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnInplaceDivsGetWorkspaceSize(aclTensor* selfRef, const aclScalar* other, uint64_t* workspaceSize,
                                             aclOpExecutor** executor) {
  return kDiv.prepare("aclnnInplaceDivs", workspaceSize, executor, ops::kInPlace<ops::divs>, Out{"selfRef", selfRef},
                      In{"other", other});
}
aclnnStatus aclnnInplaceDivs(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kDiv.launch("aclnnInplaceDivs", workspace, workspaceSize, executor, stream);
}
