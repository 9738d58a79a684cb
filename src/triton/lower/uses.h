#pragma once

#include "triton/ir/ir.h"

namespace foothill::triton {

// Where each value of a module comes from and goes.
class ValueUses {
 public:
  struct Of {
    const Operation* definition = nullptr;  // null for an argument of a block
    const Block* block = nullptr;
    int count = 0;  // one within an inner region counts twice, since it may repeat
    // The operation of its own block that is or holds its last use. Null if it has none, or one in another block.
    const Operation* last = nullptr;
    bool leavesBlock = false;
    std::vector<const Operation*> marks;  // the hints for the chip's compiler that name it
  };

  explicit ValueUses(const Module& module);

  const Of& operator[](ValueId value) const { return values_[value]; }
  // The values that are not needed after this operation.
  std::span<const ValueId> endingAt(const Operation& operation) const;

 private:
  void visit(const Operation& operation);

  std::vector<Of> values_;
  std::map<const Block*, const Operation*> open_;  // the operation that the visit has come to
  std::map<const Operation*, std::vector<ValueId>> ending_;
};

}  // namespace foothill::triton
