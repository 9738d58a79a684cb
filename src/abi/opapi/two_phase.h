#pragma once

#include "abi/handles.h"
#include "abi/opapi/parameters.h"
#include "base/function_ref.h"
#include "ops/common/signature.h"

// All that an operator's two entry points do besides its definition. The entry points themselves are generated.
namespace foothill::abi {

// The operators of one header. Any of them can launch another's executor.
struct OperatorFamily {
  const char* name;
};

struct Operator {
  const char* name;  // such as "aclnnMul"
  const OperatorFamily& family;
  const ops::Signature& signature;

  // Phase one. `define` refuses nulls and runs the definition; it runs again if the backend declines composites.
  aclnnStatus prepare(uint64_t* workspaceSize, aclOpExecutor** executor,
                      FunctionRef<void(Parameters&)> define) const noexcept;
  // The same, with a size that is also enough if only the lengths of the call's sequences change.
  aclnnStatus prepareForAnyLengths(uint64_t* workspaceSize, aclOpExecutor** executor,
                                   FunctionRef<void(Parameters&)> define) const noexcept;
  // Phase two.
  aclnnStatus launch(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                     aclrtStream stream) const noexcept;
};

}  // namespace foothill::abi
