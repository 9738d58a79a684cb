#include "triton/ir/blocks.h"

namespace foothill::triton {
namespace {

std::span<size_t> successorsOf(Block& block) {
  return block.operations.empty() ? std::span<size_t>() : block.operations.back().successors;
}

}  // namespace

Region inOrderOfExecution(Region region) {
  if (region.empty()) return region;
  std::vector<size_t> entries(region.size());
  std::vector<size_t> reached{0};
  for (size_t next = 0; next < reached.size(); ++next) {
    for (const size_t successor : successorsOf(region[reached[next]])) {
      if (successor == 0) reject("the IR's branches form a loop");
      if (entries[successor]++ == 0) reached.push_back(successor);
    }
  }
  std::vector<size_t> order{0};
  std::vector<size_t> places(region.size());
  for (size_t next = 0; next < order.size(); ++next) {
    places[order[next]] = next;
    for (const size_t successor : successorsOf(region[order[next]])) {
      if (--entries[successor] == 0) order.push_back(successor);
    }
  }
  if (order.size() != reached.size()) reject("the IR's branches form a loop");
  Region ordered;
  for (const size_t index : order) {
    for (size_t& successor : successorsOf(region[index])) successor = places[successor];
    ordered.push_back(std::move(region[index]));
  }
  return ordered;
}

void replaceValues(Region& region, const std::map<ValueId, ValueId>& replacements) {
  for (Block& block : region) {
    for (Operation& operation : block.operations) {
      for (ValueId& operand : operation.operands) {
        if (const auto found = replacements.find(operand); found != replacements.end()) operand = found->second;
      }
      for (Region& inner : operation.regions) replaceValues(inner, replacements);
    }
  }
}

}  // namespace foothill::triton
