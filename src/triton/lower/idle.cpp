#include "triton/lower/idle.h"

#include <algorithm>
#include <set>

namespace foothill::triton {
namespace {

bool onlyComputes(const Operation& operation) {
  constexpr std::string_view kFamilies[] = {"arith.", "math.", "tensor.", "tt.", "scf.", "annotation.", "ub."};
  constexpr std::string_view kExcepted[] = {"tt.store", "tt.atomic", "tt.print", "tt.assert", "tt.call", "scf.while"};
  bool computes = true;
  forEachWithin(operation, [&](const Operation& inner) {
    const auto begins = [&](std::string_view prefix) { return inner.name.starts_with(prefix); };
    computes = computes && std::ranges::any_of(kFamilies, begins) && std::ranges::none_of(kExcepted, begins);
  });
  return computes;
}

// The masks of the block's stores. Empty if it has another effect, or a store that is not masked by rows.
std::vector<ValueId> rowMasksOf(const Module& module, std::span<const Operation> operations) {
  std::vector<ValueId> masks;
  for (const Operation& operation : operations) {
    if (onlyComputes(operation)) continue;
    if (operation.name != "tt.store" || operation.operands.size() != 3) return {};
    if (module.values[operation.operands[2]].type.shape.size() < 2) return {};
    masks.push_back(operation.operands[2]);
  }
  return masks;
}

void guard(Module& module, Block& block) {
  if (block.operations.empty()) return;
  const std::span<Operation> body = std::span(block.operations).first(block.operations.size() - 1);
  const std::vector<ValueId> masks = rowMasksOf(module, body);
  if (masks.empty()) return;

  // What the masks and the block's results are made from comes before the test, and so before every store.
  std::set<ValueId> needed(masks.begin(), masks.end());
  needed.insert(block.operations.back().operands.begin(), block.operations.back().operands.end());
  const auto isNeeded = [&](const Operation& operation) {
    return std::ranges::any_of(operation.results, [&](ValueId result) { return needed.contains(result); });
  };
  const auto firstStore = std::ranges::find(body, "tt.store", &Operation::name);
  for (auto operation = body.end(); operation != body.begin();) {
    if (!isNeeded(*--operation)) continue;
    if (!operation->regions.empty() || (operation->name == "tt.load" && operation > firstStore)) return;
    needed.insert(operation->operands.begin(), operation->operands.end());
  }

  const size_t location = firstStore->location;
  const ValueId mayStore = module.values.size();
  module.values.push_back({.type = {.element = Element::kI1, .text = "i1"}});
  std::vector<Operation> early;
  Operation branch{.name = "scf.if", .operands = {mayStore}, .regions = {Region(1), Region()}, .location = location};
  std::vector<Operation>& guarded = branch.regions[0][0].operations;
  for (Operation& operation : body) (isNeeded(operation) ? early : guarded).push_back(std::move(operation));
  guarded.push_back({.name = "scf.yield", .location = location});
  early.push_back({.name = kMayStore, .operands = masks, .results = {mayStore}, .location = location});
  early.push_back(std::move(branch));
  early.push_back(std::move(block.operations.back()));
  block.operations = std::move(early);
}

void guardWithin(Module& module, Operation& operation) {
  for (Region& region : operation.regions) {
    for (Block& block : region) {
      for (Operation& inner : block.operations) guardWithin(module, inner);
      if (region.size() == 1 && (operation.name == "tt.func" || operation.name == "scf.for")) guard(module, block);
    }
  }
}

}  // namespace

Module withoutIdleWork(Module module) {
  guardWithin(module, module.root);
  return module;
}

}  // namespace foothill::triton
