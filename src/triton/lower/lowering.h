#pragma once

#include "triton/emit/memory.h"
#include "triton/emit/numbers.h"
#include "triton/emit/variable.h"
#include "triton/lower/uses.h"

namespace foothill::triton {

// Most values are one tensor. A block pointer is scalars: its base, and then its extents, strides and offsets.
using Parts = std::vector<Tensor>;

class Step;
// How each operation is lowered, by its name.
using Rules = std::map<std::string, std::function<void(Step&)>, std::less<>>;

// Walks the IR, and keeps the tensors that its values have become.
class Lowering {
 public:
  Lowering(const Module& module, Rules rules) : module(module), uses(module), rules_(std::move(rules)) {}

  const Type& typeOf(ValueId value) const;
  // The type and shape of each of its parts.
  std::vector<std::pair<Element, Extents>> layoutOf(ValueId value) const;
  const Parts& partsOf(ValueId value) const;
  Parts partsOf(std::span<const ValueId> values) const;
  // Deals the parts out to the values.
  void define(std::span<const ValueId> values, const Parts& parts);
  std::vector<Variable> variablesFor(std::span<const ValueId> values, bool areCarried = false);

  // Lowers all but the block's last operation, and returns the operands of that.
  Parts lowerBlock(const Block& block, Parts arguments);
  // Writes the region's code here, and returns what it returns.
  Parts inlineRegion(const Region& region, const Parts& arguments);

  const Module& module;
  const ValueUses uses;
  Emitter out;
  Memory memory{out};
  const Operation* current = nullptr;

 private:
  void enter(const Operation& operation);
  void lower(const Operation& operation);
  Parts lowerBranches(const Region& region, const Parts& arguments);
  void forget(const Block& block, bool onlyLocal);

  Rules rules_;
  std::map<ValueId, Parts> values_;
  int depth_ = 0;
};

// One operation, as its rule sees it.
class Step {
 public:
  Step(Lowering& lowering, const Operation& op) : lowering(lowering), op(op), out(lowering.out) {}

  const Tensor& input(size_t index) const { return lowering.partsOf(op.operands.at(index)).at(0); }
  Parts inputs() const { return lowering.partsOf(op.operands); }
  // The operands in one of the groups that operandSegmentSizes counts.
  Parts group(size_t number) const;
  const Type& inputType(size_t index) const { return lowering.typeOf(op.operands.at(index)); }
  const Type& type(size_t result = 0) const { return lowering.typeOf(op.results.at(result)); }
  const Region& region(size_t index = 0) const { return op.regions.at(index); }
  // An attribute that is an axis of the first operand.
  size_t axis(std::string_view attribute) const;
  // The operand's elements in memory that the rule may change: its own, if nothing else needs them.
  Tensor writable(size_t index);

  void give(const Tensor& result) { give(Parts{result}); }
  void give(const Parts& results) { lowering.define(op.results, results); }

  Lowering& lowering;
  const Operation& op;
  Emitter& out;
};

Parts readAll(const std::vector<Variable>& variables);

// The families of rules.
void addArithmeticRules(Rules& rules);
void addConstantRules(Rules& rules);
void addCastRules(Rules& rules);
void addFunctionRules(Rules& rules);
void addShapeRules(Rules& rules);
void addAccessRules(Rules& rules);
void addFoldRules(Rules& rules);
void addElementRules(Rules& rules);
void addProductRules(Rules& rules);
void addControlRules(Rules& rules);
void addDebuggingRules(Rules& rules);
void addAscendRules(Rules& rules);
void addIndexedRules(Rules& rules);

}  // namespace foothill::triton
