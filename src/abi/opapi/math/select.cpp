#include "ops/select.h"

#include <aclnnop/aclnn_masked_fill_scalar.h>
#include <aclnnop/aclnn_s_where.h>

#include "abi/opapi/two_phase.h"

using namespace foothill;
using namespace foothill::abi;

constexpr OperatorFamily kSWhere{"SWhere"};
constexpr OperatorFamily kMaskedFillScalar{"MaskedFillScalar"};

aclnnStatus aclnnSWhereGetWorkspaceSize(const aclTensor* condition, const aclTensor* self, const aclTensor* other,
                                        aclTensor* out, uint64_t* workspaceSize, aclOpExecutor** executor) {
  return kSWhere.prepare("aclnnSWhere", workspaceSize, executor, ops::where, In{"condition", condition},
                         In{"self", self}, In{"other", other}, Out{"out", out});
}
aclnnStatus aclnnSWhere(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kSWhere.launch("aclnnSWhere", workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnInplaceMaskedFillScalarGetWorkspaceSize(aclTensor* selfRef, const aclTensor* mask,
                                                         const aclScalar* value, uint64_t* workspaceSize,
                                                         aclOpExecutor** executor) {
  return kMaskedFillScalar.prepare("aclnnInplaceMaskedFillScalar", workspaceSize, executor, ops::maskedFill,
                                   Out{"selfRef", selfRef}, In{"mask", mask}, In{"value", value});
}
aclnnStatus aclnnInplaceMaskedFillScalar(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                                         aclrtStream stream) {
  return kMaskedFillScalar.launch("aclnnInplaceMaskedFillScalar", workspace, workspaceSize, executor, stream);
}
