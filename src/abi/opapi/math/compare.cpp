#include "ops/compare.h"

#include <aclnnop/aclnn_eq_scalar.h>
#include <aclnnop/aclnn_eq_tensor.h>
#include <aclnnop/aclnn_ge_scalar.h>
#include <aclnnop/aclnn_ge_tensor.h>
#include <aclnnop/aclnn_gt_scalar.h>
#include <aclnnop/aclnn_gt_tensor.h>
#include <aclnnop/aclnn_le_scalar.h>
#include <aclnnop/aclnn_le_tensor.h>
#include <aclnnop/aclnn_lt_scalar.h>
#include <aclnnop/aclnn_lt_tensor.h>
#include <aclnnop/aclnn_ne_scalar.h>
#include <aclnnop/aclnn_ne_tensor.h>

#include "abi/opapi/two_phase.h"
#include "ops/in_place.h"

using namespace foothill;
using namespace foothill::abi;

constexpr OperatorFamily kLtScalar{"LtScalar"};
constexpr OperatorFamily kLtTensor{"LtTensor"};
constexpr OperatorFamily kLeScalar{"LeScalar"};
constexpr OperatorFamily kLeTensor{"LeTensor"};
constexpr OperatorFamily kGtScalar{"GtScalar"};
constexpr OperatorFamily kGtTensor{"GtTensor"};
constexpr OperatorFamily kGeScalar{"GeScalar"};
constexpr OperatorFamily kGeTensor{"GeTensor"};
constexpr OperatorFamily kEqScalar{"EqScalar"};
constexpr OperatorFamily kEqTensor{"EqTensor"};
constexpr OperatorFamily kNeScalar{"NeScalar"};
constexpr OperatorFamily kNeTensor{"NeTensor"};

aclnnStatus aclnnLtScalarGetWorkspaceSize(const aclTensor* self, const aclScalar* other, aclTensor* out,
                                          uint64_t* workspaceSize, aclOpExecutor** executor) {
  return kLtScalar.prepare("aclnnLtScalar", workspaceSize, executor, ops::compareScalar, In{"self", self},
                           In{"other", other}, ops::Comparison::kLt, Out{"out", out});
}
aclnnStatus aclnnLtScalar(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kLtScalar.launch("aclnnLtScalar", workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnInplaceLtScalarGetWorkspaceSize(const aclTensor* selfRef, const aclScalar* other,
                                                 uint64_t* workspaceSize, aclOpExecutor** executor) {
  return kLtScalar.prepare("aclnnInplaceLtScalar", workspaceSize, executor, ops::kInPlace<ops::compareScalar>,
                           Out{"selfRef", selfRef}, In{"other", other}, ops::Comparison::kLt);
}
aclnnStatus aclnnInplaceLtScalar(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kLtScalar.launch("aclnnInplaceLtScalar", workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnLtTensorGetWorkspaceSize(const aclTensor* self, const aclTensor* other, aclTensor* out,
                                          uint64_t* workspaceSize, aclOpExecutor** executor) {
  return kLtTensor.prepare("aclnnLtTensor", workspaceSize, executor, ops::compareTensor, In{"self", self},
                           In{"other", other}, ops::Comparison::kLt, Out{"out", out});
}
aclnnStatus aclnnLtTensor(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kLtTensor.launch("aclnnLtTensor", workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnInplaceLtTensorGetWorkspaceSize(const aclTensor* selfRef, const aclTensor* other,
                                                 uint64_t* workspaceSize, aclOpExecutor** executor) {
  return kLtTensor.prepare("aclnnInplaceLtTensor", workspaceSize, executor, ops::kInPlace<ops::compareTensor>,
                           Out{"selfRef", selfRef}, In{"other", other}, ops::Comparison::kLt);
}
aclnnStatus aclnnInplaceLtTensor(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kLtTensor.launch("aclnnInplaceLtTensor", workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnLeScalarGetWorkspaceSize(const aclTensor* self, const aclScalar* other, aclTensor* out,
                                          uint64_t* workspaceSize, aclOpExecutor** executor) {
  return kLeScalar.prepare("aclnnLeScalar", workspaceSize, executor, ops::compareScalar, In{"self", self},
                           In{"other", other}, ops::Comparison::kLe, Out{"out", out});
}
aclnnStatus aclnnLeScalar(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kLeScalar.launch("aclnnLeScalar", workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnInplaceLeScalarGetWorkspaceSize(aclTensor* selfRef, const aclScalar* other, uint64_t* workspaceSize,
                                                 aclOpExecutor** executor) {
  return kLeScalar.prepare("aclnnInplaceLeScalar", workspaceSize, executor, ops::kInPlace<ops::compareScalar>,
                           Out{"selfRef", selfRef}, In{"other", other}, ops::Comparison::kLe);
}
aclnnStatus aclnnInplaceLeScalar(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kLeScalar.launch("aclnnInplaceLeScalar", workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnLeTensorGetWorkspaceSize(const aclTensor* self, const aclTensor* other, aclTensor* out,
                                          uint64_t* workspaceSize, aclOpExecutor** executor) {
  return kLeTensor.prepare("aclnnLeTensor", workspaceSize, executor, ops::compareTensor, In{"self", self},
                           In{"other", other}, ops::Comparison::kLe, Out{"out", out});
}
aclnnStatus aclnnLeTensor(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kLeTensor.launch("aclnnLeTensor", workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnInplaceLeTensorGetWorkspaceSize(aclTensor* selfRef, const aclTensor* other, uint64_t* workspaceSize,
                                                 aclOpExecutor** executor) {
  return kLeTensor.prepare("aclnnInplaceLeTensor", workspaceSize, executor, ops::kInPlace<ops::compareTensor>,
                           Out{"selfRef", selfRef}, In{"other", other}, ops::Comparison::kLe);
}
aclnnStatus aclnnInplaceLeTensor(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kLeTensor.launch("aclnnInplaceLeTensor", workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnGtScalarGetWorkspaceSize(const aclTensor* self, const aclScalar* other, aclTensor* out,
                                          uint64_t* workspaceSize, aclOpExecutor** executor) {
  return kGtScalar.prepare("aclnnGtScalar", workspaceSize, executor, ops::compareScalar, In{"self", self},
                           In{"other", other}, ops::Comparison::kGt, Out{"out", out});
}
aclnnStatus aclnnGtScalar(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kGtScalar.launch("aclnnGtScalar", workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnInplaceGtScalarGetWorkspaceSize(aclTensor* selfRef, const aclScalar* other, uint64_t* workspaceSize,
                                                 aclOpExecutor** executor) {
  return kGtScalar.prepare("aclnnInplaceGtScalar", workspaceSize, executor, ops::kInPlace<ops::compareScalar>,
                           Out{"selfRef", selfRef}, In{"other", other}, ops::Comparison::kGt);
}
aclnnStatus aclnnInplaceGtScalar(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kGtScalar.launch("aclnnInplaceGtScalar", workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnGtTensorGetWorkspaceSize(const aclTensor* self, const aclTensor* other, aclTensor* out,
                                          uint64_t* workspaceSize, aclOpExecutor** executor) {
  return kGtTensor.prepare("aclnnGtTensor", workspaceSize, executor, ops::compareTensor, In{"self", self},
                           In{"other", other}, ops::Comparison::kGt, Out{"out", out});
}
aclnnStatus aclnnGtTensor(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kGtTensor.launch("aclnnGtTensor", workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnInplaceGtTensorGetWorkspaceSize(const aclTensor* selfRef, const aclTensor* other,
                                                 uint64_t* workspaceSize, aclOpExecutor** executor) {
  return kGtTensor.prepare("aclnnInplaceGtTensor", workspaceSize, executor, ops::kInPlace<ops::compareTensor>,
                           Out{"selfRef", selfRef}, In{"other", other}, ops::Comparison::kGt);
}
aclnnStatus aclnnInplaceGtTensor(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kGtTensor.launch("aclnnInplaceGtTensor", workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnGeScalarGetWorkspaceSize(const aclTensor* self, const aclScalar* other, aclTensor* out,
                                          uint64_t* workspaceSize, aclOpExecutor** executor) {
  return kGeScalar.prepare("aclnnGeScalar", workspaceSize, executor, ops::compareScalar, In{"self", self},
                           In{"other", other}, ops::Comparison::kGe, Out{"out", out});
}
aclnnStatus aclnnGeScalar(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kGeScalar.launch("aclnnGeScalar", workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnInplaceGeScalarGetWorkspaceSize(aclTensor* selfRef, const aclScalar* other, uint64_t* workspaceSize,
                                                 aclOpExecutor** executor) {
  return kGeScalar.prepare("aclnnInplaceGeScalar", workspaceSize, executor, ops::kInPlace<ops::compareScalar>,
                           Out{"selfRef", selfRef}, In{"other", other}, ops::Comparison::kGe);
}
aclnnStatus aclnnInplaceGeScalar(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kGeScalar.launch("aclnnInplaceGeScalar", workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnGeTensorGetWorkspaceSize(const aclTensor* self, const aclTensor* other, aclTensor* out,
                                          uint64_t* workspaceSize, aclOpExecutor** executor) {
  return kGeTensor.prepare("aclnnGeTensor", workspaceSize, executor, ops::compareTensor, In{"self", self},
                           In{"other", other}, ops::Comparison::kGe, Out{"out", out});
}
aclnnStatus aclnnGeTensor(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kGeTensor.launch("aclnnGeTensor", workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnInplaceGeTensorGetWorkspaceSize(aclTensor* selfRef, const aclTensor* other, uint64_t* workspaceSize,
                                                 aclOpExecutor** executor) {
  return kGeTensor.prepare("aclnnInplaceGeTensor", workspaceSize, executor, ops::kInPlace<ops::compareTensor>,
                           Out{"selfRef", selfRef}, In{"other", other}, ops::Comparison::kGe);
}
aclnnStatus aclnnInplaceGeTensor(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kGeTensor.launch("aclnnInplaceGeTensor", workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnEqScalarGetWorkspaceSize(const aclTensor* self, const aclScalar* other, aclTensor* out,
                                          uint64_t* workspaceSize, aclOpExecutor** executor) {
  return kEqScalar.prepare("aclnnEqScalar", workspaceSize, executor, ops::compareScalar, In{"self", self},
                           In{"other", other}, ops::Comparison::kEq, Out{"out", out});
}
aclnnStatus aclnnEqScalar(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kEqScalar.launch("aclnnEqScalar", workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnInplaceEqScalarGetWorkspaceSize(const aclTensor* selfRef, const aclScalar* other,
                                                 uint64_t* workspaceSize, aclOpExecutor** executor) {
  return kEqScalar.prepare("aclnnInplaceEqScalar", workspaceSize, executor, ops::kInPlace<ops::compareScalar>,
                           Out{"selfRef", selfRef}, In{"other", other}, ops::Comparison::kEq);
}
aclnnStatus aclnnInplaceEqScalar(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kEqScalar.launch("aclnnInplaceEqScalar", workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnEqTensorGetWorkspaceSize(const aclTensor* self, const aclTensor* other, aclTensor* out,
                                          uint64_t* workspaceSize, aclOpExecutor** executor) {
  return kEqTensor.prepare("aclnnEqTensor", workspaceSize, executor, ops::compareTensor, In{"self", self},
                           In{"other", other}, ops::Comparison::kEq, Out{"out", out});
}
aclnnStatus aclnnEqTensor(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kEqTensor.launch("aclnnEqTensor", workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnInplaceEqTensorGetWorkspaceSize(const aclTensor* selfRef, const aclTensor* other,
                                                 uint64_t* workspaceSize, aclOpExecutor** executor) {
  return kEqTensor.prepare("aclnnInplaceEqTensor", workspaceSize, executor, ops::kInPlace<ops::compareTensor>,
                           Out{"selfRef", selfRef}, In{"other", other}, ops::Comparison::kEq);
}
aclnnStatus aclnnInplaceEqTensor(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kEqTensor.launch("aclnnInplaceEqTensor", workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnNeScalarGetWorkspaceSize(const aclTensor* self, const aclScalar* other, aclTensor* out,
                                          uint64_t* workspaceSize, aclOpExecutor** executor) {
  return kNeScalar.prepare("aclnnNeScalar", workspaceSize, executor, ops::compareScalar, In{"self", self},
                           In{"other", other}, ops::Comparison::kNe, Out{"out", out});
}
aclnnStatus aclnnNeScalar(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kNeScalar.launch("aclnnNeScalar", workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnInplaceNeScalarGetWorkspaceSize(aclTensor* selfRef, const aclScalar* other, uint64_t* workspaceSize,
                                                 aclOpExecutor** executor) {
  return kNeScalar.prepare("aclnnInplaceNeScalar", workspaceSize, executor, ops::kInPlace<ops::compareScalar>,
                           Out{"selfRef", selfRef}, In{"other", other}, ops::Comparison::kNe);
}
aclnnStatus aclnnInplaceNeScalar(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kNeScalar.launch("aclnnInplaceNeScalar", workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnNeTensorGetWorkspaceSize(const aclTensor* self, const aclTensor* other, aclTensor* out,
                                          uint64_t* workspaceSize, aclOpExecutor** executor) {
  return kNeTensor.prepare("aclnnNeTensor", workspaceSize, executor, ops::compareTensor, In{"self", self},
                           In{"other", other}, ops::Comparison::kNe, Out{"out", out});
}
aclnnStatus aclnnNeTensor(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kNeTensor.launch("aclnnNeTensor", workspace, workspaceSize, executor, stream);
}

aclnnStatus aclnnInplaceNeTensorGetWorkspaceSize(aclTensor* selfRef, const aclTensor* other, uint64_t* workspaceSize,
                                                 aclOpExecutor** executor) {
  return kNeTensor.prepare("aclnnInplaceNeTensor", workspaceSize, executor, ops::kInPlace<ops::compareTensor>,
                           Out{"selfRef", selfRef}, In{"other", other}, ops::Comparison::kNe);
}
aclnnStatus aclnnInplaceNeTensor(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return kNeTensor.launch("aclnnInplaceNeTensor", workspace, workspaceSize, executor, stream);
}
