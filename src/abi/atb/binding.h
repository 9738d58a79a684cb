#pragma once

#include <atb/types.h>

#include "abi/atb/form.h"
#include "abi/opapi/parameters.h"

namespace foothill::abi::forms {

// The tensors of a pack as descriptors, which last as long as this does.
class Binding {
 public:
  Binding(const Form& form, const atb::VariantPack& pack) : form_(form), pack_(pack) {}
  Binding(const Binding&) = delete;
  Binding& operator=(const Binding&) = delete;
  ~Binding() { close(); }

  // One pass through phase one.
  void define(Parameters& given);

 private:
  Operand bind(Parameters& given, const Port& port, const atb::Tensor& tensor);
  void close();

  const Form& form_;
  const atb::VariantPack& pack_;
  std::array<runtime::TensorTable::Ref, Tensors::kMost> descriptors_;
  size_t count_ = 0;
};

void inferShapes(const Form& form, const atb::SVector<atb::TensorDesc>& inputs, atb::SVector<atb::TensorDesc>& outputs);

// 0 for a description that is not valid.
uint64_t bytesOf(const atb::TensorDesc& desc);

}  // namespace foothill::abi::forms
