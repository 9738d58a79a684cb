#pragma once

#include <string_view>

#include "abi/acl_op_compiler/older_call.h"

namespace foothill::abi {

// An operator of the older interface that Foothill can carry out.
struct OlderOperator {
  const char* name;
  void (*run)(OlderCall& call);
  int leastInputs = 1;
  int mostInputs = 1;
  std::string_view attributes = "";  // those that it obeys, with a space on both sides of each
  int outputs = 1;
  bool resizes = false;  // whether the data decides its outputs' shapes
};

// For an aclnn operator that takes these inputs, and then the output.
template <auto kPrepare, auto kLaunch, size_t... kPlaces>
void ofInputs(OlderCall& call) {
  call.run(kPrepare, kLaunch, call.input(kPlaces)..., call.output());
}

std::span<const OlderOperator> olderMovements();
std::span<const OlderOperator> olderActivations();
std::span<const OlderOperator> olderImages();
std::span<const OlderOperator> olderArithmetic();
std::span<const OlderOperator> olderProducts();
std::span<const OlderOperator> olderDefinitions();

// Null if there is none.
const OlderOperator* findOlderOperator(std::string_view name);

}  // namespace foothill::abi
