#include "ops/unary.h"

#include <aclnnop/aclnn_neg.h>
#include <aclnnop/aclnn_sqrt.h>

#include "abi/opapi/two_phase.h"
#include "ops/in_place.h"

using namespace foothill;
using namespace foothill::abi;

constexpr OperatorFamily kNeg{"Neg"};
constexpr OperatorFamily kSqrt{"Sqrt"};

aclnnStatus aclnnNegGetWorkspaceSize(const aclTensor* self, aclTensor* out, uint64_t* workspaceSize,
                                     aclOpExecutor** executor) {
  return kNeg.prepare("aclnnNeg", workspaceSize, executor, ops::neg, In{"self", self}, Out{"out", out});
}
aclnnStatus aclnnNeg(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kNeg.launch("aclnnNeg", workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnInplaceNegGetWorkspaceSize(aclTensor* selfRef, uint64_t* workspaceSize, aclOpExecutor** executor) {
  return kNeg.prepare("aclnnInplaceNeg", workspaceSize, executor, ops::kInPlace<ops::neg>, Out{"selfRef", selfRef});
}
aclnnStatus aclnnInplaceNeg(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kNeg.launch("aclnnInplaceNeg", workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnSqrtGetWorkspaceSize(const aclTensor* self, aclTensor* out, uint64_t* workspaceSize,
                                      aclOpExecutor** executor) {
  return kSqrt.prepare("aclnnSqrt", workspaceSize, executor, ops::sqrt, In{"self", self}, Out{"out", out});
}
aclnnStatus aclnnSqrt(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kSqrt.launch("aclnnSqrt", workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnInplaceSqrtGetWorkspaceSize(aclTensor* self, uint64_t* workspaceSize, aclOpExecutor** executor) {
  return kSqrt.prepare("aclnnInplaceSqrt", workspaceSize, executor, ops::kInPlace<ops::sqrt>, Out{"self", self});
}
aclnnStatus aclnnInplaceSqrt(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kSqrt.launch("aclnnInplaceSqrt", workspace, workspaceSize, executor, stream);
}
