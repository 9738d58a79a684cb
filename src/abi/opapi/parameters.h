#pragma once

#include <aclnn/acl_meta.h>

#include "ops/parameters.h"
#include "runtime/executor.h"

namespace foothill::abi {

// Turns the pointers of phase one into the parameters of a definition, and a null one into an absent parameter.
class Parameters {
 public:
  explicit Parameters(runtime::Executor& executor) : executor_(executor) {}

  Graph& graph() const { return executor_.builder(); }

  Operand tensor(const char* name, const aclTensor* handle) const;
  ops::NamedArray<Operand> tensors(const char* name, const aclTensorList* handle, bool membersMayBeNull) const;
  static ops::NamedScalar scalar(const char* name, const aclScalar* handle);
  ops::NamedArray<ops::NamedScalar> scalars(const char* name, const aclScalarList* handle) const;
  ops::NamedArray<int64_t> array(const char* name, const aclIntArray* handle) const;
  ops::NamedArray<float> array(const char* name, const aclFloatArray* handle) const;
  ops::NamedArray<uint8_t> array(const char* name, const aclBoolArray* handle) const;

 private:
  runtime::Executor& executor_;
};

}  // namespace foothill::abi
