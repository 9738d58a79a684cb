#pragma once

#include "graph/graph.h"

// What an operator's definition is given.
namespace foothill::ops {

using Input = const Operand&;
using Output = const Operand&;

// A scalar parameter of the call.
class NamedScalar : public Scalar {
 public:
  NamedScalar(const char* name, const Scalar& value) : Scalar(value), name_(name) {}
  const char* name() const { return name_; }

 private:
  const char* name_;
};
using ScalarInput = const NamedScalar&;

}  // namespace foothill::ops
