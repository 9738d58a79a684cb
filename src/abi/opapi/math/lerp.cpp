#include "ops/lerp.h"

#include <aclnnop/aclnn_lerp_scalar.h>
#include <aclnnop/aclnn_lerp_tensor.h>

#include "abi/opapi/two_phase.h"
#include "ops/in_place.h"

using namespace foothill;
using namespace foothill::abi;

constexpr OperatorFamily kLerpTensor{"LerpTensor"};
constexpr OperatorFamily kLerpScalar{"LerpScalar"};

aclnnStatus aclnnLerpGetWorkspaceSize(const aclTensor* self, const aclTensor* end, const aclTensor* weight,
                                      aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor) {
  return kLerpTensor.prepare("aclnnLerp", workspaceSize, executor, ops::lerp, In{"self", self}, In{"end", end},
                             In{"weight", weight}, Out{"out", out});
}
aclnnStatus aclnnLerp(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kLerpTensor.launch("aclnnLerp", workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnInplaceLerpGetWorkspaceSize(aclTensor* selfRef, const aclTensor* end, const aclTensor* weight,
                                             uint64_t* workspaceSize, aclOpExecutor** executor) {
  return kLerpTensor.prepare("aclnnInplaceLerp", workspaceSize, executor, ops::kInPlace<ops::lerp>,
                             Out{"selfRef", selfRef}, In{"end", end}, In{"weight", weight});
}
aclnnStatus aclnnInplaceLerp(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kLerpTensor.launch("aclnnInplaceLerp", workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnLerpsGetWorkspaceSize(const aclTensor* self, const aclTensor* end, const aclScalar* weight,
                                       aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor) {
  return kLerpScalar.prepare("aclnnLerps", workspaceSize, executor, ops::lerps, In{"self", self}, In{"end", end},
                             In{"weight", weight}, Out{"out", out});
}
aclnnStatus aclnnLerps(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kLerpScalar.launch("aclnnLerps", workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnInplaceLerpsGetWorkspaceSize(aclTensor* selfRef, const aclTensor* end, const aclScalar* weight,
                                              uint64_t* workspaceSize, aclOpExecutor** executor) {
  return kLerpScalar.prepare("aclnnInplaceLerps", workspaceSize, executor, ops::kInPlace<ops::lerps>,
                             Out{"selfRef", selfRef}, In{"end", end}, In{"weight", weight});
}
aclnnStatus aclnnInplaceLerps(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kLerpScalar.launch("aclnnInplaceLerps", workspace, workspaceSize, executor, stream);
}
