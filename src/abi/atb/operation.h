#pragma once

#include <atb/operation.h>

#include "abi/atb/form.h"
#include "abi/opapi/two_phase.h"

namespace foothill::abi::forms {

// From the status of an operator's entry point.
atb::Status statusOf(aclnnStatus status);

template <class Body>
atb::Status enterAtb(const char* call, Body&& body) noexcept {
  return statusOf(enter(call, kAclnnFallback, body));
}

// True once after a refusal on torch_npu's queue thread, which was kept for later. Execute then has nothing to add.
bool takeKeptRefusal();

// Setup and Execute each go through phase one, and the second finds the first's plan in the cache. So an operation
// holds nothing that a stream or a captured graph needs, and Execute may be given other addresses than Setup.
class FormOperation : public atb::Operation {
 public:
  explicit FormOperation(Form form) : form_(std::move(form)) {}

  std::string GetName() const override { return form_.name; }
  atb::Status InferShape(const atb::SVector<atb::TensorDesc>& inTensorDescs,
                         atb::SVector<atb::TensorDesc>& outTensorDescs) const override;
  uint32_t GetInputNum() const override { return static_cast<uint32_t>(form_.inputs.size()); }
  uint32_t GetOutputNum() const override { return static_cast<uint32_t>(form_.outputs.size()); }
  atb::Status Setup(const atb::VariantPack& variantPack, uint64_t& workspaceSize, atb::Context* context) override;
  atb::Status Execute(const atb::VariantPack& variantPack, uint8_t* workspace, uint64_t workspaceSize,
                      atb::Context* context) override;

 protected:
  void become(Form form) { form_ = std::move(form); }

 private:
  Operator entry() const;

  Form form_;
};

}  // namespace foothill::abi::forms
