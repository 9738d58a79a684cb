#include "ops/mul.h"

#include <aclnnop/aclnn_mul.h>

#include "abi/opapi/two_phase.h"
#include "ops/in_place.h"

using namespace foothill;
using namespace foothill::abi;

constexpr OperatorFamily kMul{"Mul"};

aclnnStatus aclnnMulGetWorkspaceSize(const aclTensor* self, const aclTensor* other, aclTensor* out,
                                     uint64_t* workspaceSize, aclOpExecutor** executor) {
  return kMul.prepare("aclnnMul", workspaceSize, executor, ops::mul, In{"self", self}, In{"other", other},
                      Out{"out", out});
}
aclnnStatus aclnnMul(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kMul.launch("aclnnMul", workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnInplaceMulGetWorkspaceSize(aclTensor* selfRef, const aclTensor* other, uint64_t* workspaceSize,
                                            aclOpExecutor** executor) {
  return kMul.prepare("aclnnInplaceMul", workspaceSize, executor, ops::inplaceMul, Out{"selfRef", selfRef},
                      In{"other", other});
}
aclnnStatus aclnnInplaceMul(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kMul.launch("aclnnInplaceMul", workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnMulsGetWorkspaceSize(const aclTensor* self, const aclScalar* other, aclTensor* out,
                                      uint64_t* workspaceSize, aclOpExecutor** executor) {
  return kMul.prepare("aclnnMuls", workspaceSize, executor, ops::muls, In{"self", self}, In{"other", other},
                      Out{"out", out});
}
aclnnStatus aclnnMuls(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kMul.launch("aclnnMuls", workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnInplaceMulsGetWorkspaceSize(aclTensor* selfRef, const aclScalar* other, uint64_t* workspaceSize,
                                             aclOpExecutor** executor) {
  return kMul.prepare("aclnnInplaceMuls", workspaceSize, executor, ops::kInPlace<ops::muls>, Out{"selfRef", selfRef},
                      In{"other", other});
}
aclnnStatus aclnnInplaceMuls(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kMul.launch("aclnnInplaceMuls", workspace, workspaceSize, executor, stream);
}
