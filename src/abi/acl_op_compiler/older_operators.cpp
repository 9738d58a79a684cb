#include "abi/acl_op_compiler/older_operators.h"

namespace foothill::abi {

const OlderOperator* findOlderOperator(std::string_view name) {
  for (const auto table :
       {olderMovements(), olderActivations(), olderImages(), olderArithmetic(), olderProducts(), olderDefinitions()}) {
    for (const OlderOperator& known : table) {
      if (known.name == name) return &known;
    }
  }
  return nullptr;
}

}  // namespace foothill::abi
