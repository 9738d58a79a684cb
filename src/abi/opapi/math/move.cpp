#include "ops/move.h"

#include <aclnnop/aclnn_cast.h>
#include <aclnnop/aclnn_copy.h>
#include <aclnnop/aclnn_fill_scalar.h>
#include <aclnnop/aclnn_zero.h>

#include "abi/opapi/two_phase.h"

using namespace foothill;
using namespace foothill::abi;

constexpr OperatorFamily kCast{"Cast"};
constexpr OperatorFamily kCopy{"Copy"};
constexpr OperatorFamily kFillScalar{"FillScalar"};
constexpr OperatorFamily kZero{"Zero"};

aclnnStatus aclnnCastGetWorkspaceSize(const aclTensor* self, aclDataType dtype, aclTensor* out, uint64_t* workspaceSize,
                                      aclOpExecutor** executor) {
  return kCast.prepare("aclnnCast", workspaceSize, executor, ops::cast, In{"self", self}, static_cast<DType>(dtype),
                       Out{"out", out});
}
aclnnStatus aclnnCast(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kCast.launch("aclnnCast", workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnInplaceCopyGetWorkspaceSize(aclTensor* selfRef, const aclTensor* src, uint64_t* workspaceSize,
                                             aclOpExecutor** executor) {
  return kCopy.prepare("aclnnInplaceCopy", workspaceSize, executor, ops::copy, Out{"selfRef", selfRef}, In{"src", src});
}
aclnnStatus aclnnInplaceCopy(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kCopy.launch("aclnnInplaceCopy", workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnInplaceFillScalarGetWorkspaceSize(aclTensor* selfRef, const aclScalar* value, uint64_t* workspaceSize,
                                                   aclOpExecutor** executor) {
  return kFillScalar.prepare("aclnnInplaceFillScalar", workspaceSize, executor, ops::fill, Out{"selfRef", selfRef},
                             In{"value", value});
}
aclnnStatus aclnnInplaceFillScalar(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                                   aclrtStream stream) {
  return kFillScalar.launch("aclnnInplaceFillScalar", workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnInplaceZeroGetWorkspaceSize(aclTensor* selfRef, uint64_t* workspaceSize, aclOpExecutor** executor) {
  return kZero.prepare("aclnnInplaceZero", workspaceSize, executor, ops::zero, Out{"selfRef", selfRef});
}
aclnnStatus aclnnInplaceZero(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kZero.launch("aclnnInplaceZero", workspace, workspaceSize, executor, stream);
}
