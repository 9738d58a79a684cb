#include "triton/lower/uses.h"

#include <algorithm>

namespace foothill::triton {

ValueUses::ValueUses(const Module& module) : values_(module.values.size()) {
  visit(module.root);
  for (ValueId value = 0; value < values_.size(); ++value) {
    Of& of = values_[value];
    if (of.leavesBlock) of.last = nullptr;
    ending_[of.count == 0 ? of.definition : of.last].push_back(value);
  }
}

std::span<const ValueId> ValueUses::endingAt(const Operation& operation) const {
  const auto found = ending_.find(&operation);
  return found != ending_.end() ? found->second : std::span<const ValueId>();
}

void ValueUses::visit(const Operation& operation) {
  for (const ValueId value : operation.operands) {
    Of& of = values_[value];
    if (operation.name == "annotation.mark") of.marks.push_back(&operation);
    const auto holder = open_.find(of.block);
    of.last = holder != open_.end() ? holder->second : nullptr;
    of.leavesBlock = of.leavesBlock || of.last == nullptr;
    of.count += of.last == &operation ? 1 : 2;
  }
  for (const Region& region : operation.regions) {
    for (const Block& block : region) {
      for (const ValueId argument : block.arguments) values_[argument].block = &block;
      for (const Operation& inner : block.operations) {
        open_[&block] = &inner;
        visit(inner);
        for (const ValueId result : inner.results) {
          values_[result].definition = &inner;
          values_[result].block = &block;
        }
      }
      open_.erase(&block);
    }
  }
}

}  // namespace foothill::triton
