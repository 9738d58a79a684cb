#pragma once

#include <string_view>

#include "abi/acl_op_compiler/older_call.h"

namespace foothill::abi {

// An operator of the older interface that aclnn operators can carry out.
struct OlderOperator {
  std::string_view name;
  void (*run)(OlderCall& call);
  int leastInputs = 1;
  int mostInputs = 1;
  std::string_view attributes = "";  // those that it obeys, with a space on both sides of each
  int outputs = 1;
};

// Null if there is none.
const OlderOperator* findOlderOperator(std::string_view name);

}  // namespace foothill::abi
