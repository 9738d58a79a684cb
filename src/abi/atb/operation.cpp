#include "abi/atb/operation.h"

#include "abi/atb/binding.h"
#include "runtime/state/this_thread.h"

namespace foothill::abi::forms {

atb::Status statusOf(aclnnStatus status) {
  if (status == 0) return atb::NO_ERROR;
  switch (AclnnStatus{status}) {
    case kStatusNull:
    case kStatusInvalid:
      return atb::ERROR_INVALID_PARAM;
    case kStatusNoExecutor:
      return atb::ERROR_OUT_OF_HOST_MEMORY;
    case kStatusInternal:
    case kStatusNoKernel:
      return atb::ERROR_INTERNAL_ERROR;
    default:
      return atb::ERROR_RT_FAIL;
  }
}

bool takeKeptRefusal() { return std::exchange(runtime::thisThread.phaseOneWasKept, false); }

Operator FormOperation::entry() const {
  static constexpr OperatorFamily kFamily{"ATB"};
  static constexpr ops::Rules kNoRules{ops::kAccumulated, {}};
  static constexpr ops::Signature kSignature{{}, &kNoRules};
  return {form_.name, kFamily, kSignature};
}

atb::Status FormOperation::InferShape(const atb::SVector<atb::TensorDesc>& inTensorDescs,
                                      atb::SVector<atb::TensorDesc>& outTensorDescs) const {
  return enterAtb(form_.name, [&] { inferShapes(form_, inTensorDescs, outTensorDescs); });
}

atb::Status FormOperation::Setup(const atb::VariantPack& variantPack, uint64_t& workspaceSize, atb::Context* context) {
  takeKeptRefusal();
  Binding binding(form_, variantPack);
  const auto define = [&](Parameters& given) {
    requireNonNull("context", context);
    binding.define(given);
  };
  aclOpExecutor* executor = nullptr;
  const aclnnStatus status = form_.keepsWorkspaceForAnyLengths
                                 ? entry().prepareForAnyLengths(&workspaceSize, &executor, define)
                                 : entry().prepare(&workspaceSize, &executor, define);
  if (executor != nullptr) aclDestroyAclOpExecutor(executor);
  return statusOf(status);
}

atb::Status FormOperation::Execute(const atb::VariantPack& variantPack, uint8_t* workspace, uint64_t workspaceSize,
                                   atb::Context* context) {
  if (takeKeptRefusal()) return atb::NO_ERROR;
  Binding binding(form_, variantPack);
  aclOpExecutor* executor = nullptr;
  uint64_t needed = 0;
  const aclnnStatus status = entry().prepare(&needed, &executor, [&](Parameters& given) {
    requireNonNull("context", context);
    binding.define(given);
  });
  if (status != 0 || takeKeptRefusal()) return statusOf(status);
  return statusOf(entry().launch(workspace, workspaceSize, executor, context->GetExecuteStream()));
}

}  // namespace foothill::abi::forms
