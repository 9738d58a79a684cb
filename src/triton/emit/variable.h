#pragma once

#include "triton/emit/emitter.h"

namespace foothill::triton {

// A value that control flow assigns: what a loop carries, or the result of a branch.
class Variable {
 public:
  // One that `isCarried` may be assigned something that reads it.
  Variable(Emitter& out, Element element, const Extents& shape, bool isCarried);

  Tensor read() const;
  // All at once, as if every value were computed first.
  static void assign(Emitter& out, const std::vector<Variable>& variables, const std::vector<Tensor>& values);

 private:
  Tensor current_;
  Tensor spare_;        // a carried block is computed here, and the two change places
  std::string origin_;  // for pointers
};

}  // namespace foothill::triton
