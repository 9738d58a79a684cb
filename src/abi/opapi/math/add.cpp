#include "ops/add.h"

#include <aclnnop/aclnn_add.h>
#include <aclnnop/aclnn_sub.h>

#include "abi/opapi/two_phase.h"
#include "ops/in_place.h"

using namespace foothill;
using namespace foothill::abi;

constexpr OperatorFamily kAdd{"Add"};
constexpr OperatorFamily kSub{"Sub"};

aclnnStatus aclnnAddGetWorkspaceSize(const aclTensor* self, const aclTensor* other, const aclScalar* alpha,
                                     aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor) {
  return kAdd.prepare("aclnnAdd", workspaceSize, executor, ops::add, In{"self", self}, In{"other", other},
                      In{"alpha", alpha}, Out{"out", out});
}
aclnnStatus aclnnAdd(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kAdd.launch("aclnnAdd", workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnInplaceAddGetWorkspaceSize(const aclTensor* selfRef, const aclTensor* other, const aclScalar* alpha,
                                            uint64_t* workspaceSize, aclOpExecutor** executor) {
  return kAdd.prepare("aclnnInplaceAdd", workspaceSize, executor, ops::kInPlace<ops::add>, Out{"selfRef", selfRef},
                      In{"other", other}, In{"alpha", alpha});
}
aclnnStatus aclnnInplaceAdd(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kAdd.launch("aclnnInplaceAdd", workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnAddsGetWorkspaceSize(const aclTensor* self, const aclScalar* other, const aclScalar* alpha,
                                      aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor) {
  return kAdd.prepare("aclnnAdds", workspaceSize, executor, ops::adds, In{"self", self}, In{"other", other},
                      In{"alpha", alpha}, Out{"out", out});
}
aclnnStatus aclnnAdds(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kAdd.launch("aclnnAdds", workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnInplaceAddsGetWorkspaceSize(const aclTensor* selfRef, const aclScalar* other, const aclScalar* alpha,
                                             uint64_t* workspaceSize, aclOpExecutor** executor) {
  return kAdd.prepare("aclnnInplaceAdds", workspaceSize, executor, ops::kInPlace<ops::adds>, Out{"selfRef", selfRef},
                      In{"other", other}, In{"alpha", alpha});
}
aclnnStatus aclnnInplaceAdds(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kAdd.launch("aclnnInplaceAdds", workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnSubGetWorkspaceSize(const aclTensor* self, const aclTensor* other, const aclScalar* alpha,
                                     aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor) {
  return kSub.prepare("aclnnSub", workspaceSize, executor, ops::sub, In{"self", self}, In{"other", other},
                      In{"alpha", alpha}, Out{"out", out});
}
aclnnStatus aclnnSub(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kSub.launch("aclnnSub", workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnInplaceSubGetWorkspaceSize(aclTensor* selfRef, const aclTensor* other, const aclScalar* alpha,
                                            uint64_t* workspaceSize, aclOpExecutor** executor) {
  return kSub.prepare("aclnnInplaceSub", workspaceSize, executor, ops::kInPlace<ops::sub>, Out{"selfRef", selfRef},
                      In{"other", other}, In{"alpha", alpha});
}
aclnnStatus aclnnInplaceSub(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kSub.launch("aclnnInplaceSub", workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnSubsGetWorkspaceSize(const aclTensor* self, const aclScalar* other, const aclScalar* alpha,
                                      aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor) {
  return kSub.prepare("aclnnSubs", workspaceSize, executor, ops::subs, In{"self", self}, In{"other", other},
                      In{"alpha", alpha}, Out{"out", out});
}
aclnnStatus aclnnSubs(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kSub.launch("aclnnSubs", workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnInplaceSubsGetWorkspaceSize(aclTensor* selfRef, const aclScalar* other, const aclScalar* alpha,
                                             uint64_t* workspaceSize, aclOpExecutor** executor) {
  return kSub.prepare("aclnnInplaceSubs", workspaceSize, executor, ops::kInPlace<ops::subs>, Out{"selfRef", selfRef},
                      In{"other", other}, In{"alpha", alpha});
}
aclnnStatus aclnnInplaceSubs(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kSub.launch("aclnnInplaceSubs", workspace, workspaceSize, executor, stream);
}
