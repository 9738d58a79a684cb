#include "ops/anti_quant.h"

#include <aclnnop/aclnn_ascend_anti_quant.h>

#include "abi/opapi/two_phase.h"

using namespace foothill;
using namespace foothill::abi;

constexpr OperatorFamily kAscendAntiQuant{"AscendAntiQuant"};

aclnnStatus aclnnAscendAntiQuantGetWorkspaceSize(const aclTensor* x, const aclTensor* scale, const aclTensor* offset,
                                                 int64_t dstType, bool sqrtMode, const aclTensor* y,
                                                 uint64_t* workspaceSize, aclOpExecutor** executor) {
  return kAscendAntiQuant.prepare("aclnnAscendAntiQuant", workspaceSize, executor, ops::ascendAntiQuant, In{"x", x},
                                  In{"scale", scale}, Optional{"offset", offset}, dstType, sqrtMode, Out{"y", y});
}
aclnnStatus aclnnAscendAntiQuant(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kAscendAntiQuant.launch("aclnnAscendAntiQuant", workspace, workspaceSize, executor, stream);
}
