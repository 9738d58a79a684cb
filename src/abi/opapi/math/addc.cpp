#include "ops/addc.h"

#include <aclnnop/aclnn_addcdiv.h>
#include <aclnnop/aclnn_addcmul.h>

#include "abi/opapi/two_phase.h"
#include "ops/in_place.h"

using namespace foothill;
using namespace foothill::abi;

constexpr OperatorFamily kAddcmul{"Addcmul"};
constexpr OperatorFamily kAddcdiv{"Addcdiv"};

aclnnStatus aclnnAddcmulGetWorkspaceSize(const aclTensor* self, const aclTensor* tensor1, const aclTensor* tensor2,
                                         const aclScalar* value, aclTensor* out, uint64_t* workspaceSize,
                                         aclOpExecutor** executor) {
  return kAddcmul.prepare("aclnnAddcmul", workspaceSize, executor, ops::addcmul, In{"self", self},
                          In{"tensor1", tensor1}, In{"tensor2", tensor2}, In{"value", value}, Out{"out", out});
}
aclnnStatus aclnnAddcmul(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kAddcmul.launch("aclnnAddcmul", workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnInplaceAddcmulGetWorkspaceSize(const aclTensor* selfRef, const aclTensor* tensor1,
                                                const aclTensor* tensor2, const aclScalar* value,
                                                uint64_t* workspaceSize, aclOpExecutor** executor) {
  return kAddcmul.prepare("aclnnInplaceAddcmul", workspaceSize, executor, ops::kInPlace<ops::addcmul>,
                          Out{"selfRef", selfRef}, In{"tensor1", tensor1}, In{"tensor2", tensor2}, In{"value", value});
}
aclnnStatus aclnnInplaceAddcmul(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kAddcmul.launch("aclnnInplaceAddcmul", workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnAddcdivGetWorkspaceSize(const aclTensor* self, const aclTensor* tensor1, const aclTensor* tensor2,
                                         const aclScalar* value, const aclTensor* out, uint64_t* workspaceSize,
                                         aclOpExecutor** executor) {
  return kAddcdiv.prepare("aclnnAddcdiv", workspaceSize, executor, ops::addcdiv, In{"self", self},
                          In{"tensor1", tensor1}, In{"tensor2", tensor2}, In{"value", value}, Out{"out", out});
}
aclnnStatus aclnnAddcdiv(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kAddcdiv.launch("aclnnAddcdiv", workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnInplaceAddcdivGetWorkspaceSize(const aclTensor* selfRef, const aclTensor* tensor1,
                                                const aclTensor* tensor2, const aclScalar* value,
                                                uint64_t* workspaceSize, aclOpExecutor** executor) {
  return kAddcdiv.prepare("aclnnInplaceAddcdiv", workspaceSize, executor, ops::kInPlace<ops::addcdiv>,
                          Out{"selfRef", selfRef}, In{"tensor1", tensor1}, In{"tensor2", tensor2}, In{"value", value});
}
aclnnStatus aclnnInplaceAddcdiv(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kAddcdiv.launch("aclnnInplaceAddcdiv", workspace, workspaceSize, executor, stream);
}
