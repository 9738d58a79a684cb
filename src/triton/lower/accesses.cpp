// Pointers, block pointers, loads, stores and atomics.
#include <cmath>

#include "triton/lower/arithmetic.h"
#include "triton/lower/idle.h"

namespace foothill::triton {
namespace {

struct Lanes {
  Tensor pointers;
  Tensor mask;
};

Lanes lanesOfBlock(Step& step) {
  const Type& type = step.inputType(0);
  const Parts& parts = step.lowering.partsOf(step.op.operands[0]);
  const size_t rank = type.shape.size();
  const auto indexAlong = [&](size_t axis) {
    return add(convert(step.out, positions(type.shape, axis), Element::kI64),
               convert(step.out, parts.at(1 + 2 * rank + axis), Element::kI64));
  };
  Lanes lanes{parts[0], integer(Element::kI1, 1, type.shape)};
  for (size_t axis = 0; axis < rank; ++axis) {
    lanes.pointers = advance(lanes.pointers, multiply(indexAlong(axis), parts[1 + rank + axis]), bytesOf(type.pointee));
  }
  if (!step.op.has("boundaryCheck")) return lanes;
  for (const int64_t axis : step.op.integers("boundaryCheck")) {
    const Tensor index = indexAlong(axis);
    lanes.mask = both(lanes.mask, isBelow(index, parts.at(1 + axis)));
  }
  return lanes;
}

Lanes lanesOf(Step& step, size_t maskOperand) {
  if (step.inputType(0).isBlockPointer) return lanesOfBlock(step);
  const bool isMasked = maskOperand < step.op.operands.size();
  return {step.input(0), isMasked ? step.input(maskOperand) : integer(Element::kI1, 1, step.input(0)->shape)};
}

void load(Step& step) {
  constexpr int64_t kPadsWithNan = 2;
  const Type& type = step.type();
  const Lanes lanes = lanesOf(step, 1);
  Tensor other = step.op.operands.size() > 2 ? step.input(2) : integer(type.element, 0, type.shape);
  if (step.op.has("padding") && step.op.integer("padding") == kPadsWithNan) {
    other = real(step.out, type.element, NAN, type.shape);
  }
  const bool isVolatile = step.op.has("isVolatile") && step.op.integer("isVolatile") != 0;
  const Tensor loaded = step.lowering.memory.load(lanes.pointers, lanes.mask, other, isVolatile);
  step.give(type.element == Element::kI1 ? combine(Element::kI1, "($0 != 0)", {loaded}) : loaded);
}

void store(Step& step) {
  const Lanes lanes = lanesOf(step, 2);
  step.lowering.memory.store(lanes.pointers, lanes.mask, step.input(1));
}

Tensor laneOf(Step& step, size_t operand, const Index& index) {
  if (step.input(operand)->shape != step.input(0)->shape) reject("the operands differ in shape");
  return step.out.scalar(step.input(operand)->element, step.input(operand)->at(index));
}

void modify(Step& step) {
  // By Triton's numbers, for integers and for floats. An empty name is an exchange.
  static const std::map<int64_t, std::pair<const char*, const char*>> kOperations = {
      {1, {"arith.andi", "arith.andi"}},      {2, {"arith.ori", "arith.ori"}},
      {3, {"arith.xori", "arith.xori"}},      {4, {"arith.addi", "arith.addf"}},
      {5, {"arith.addi", "arith.addf"}},      {6, {"arith.maxsi", "arith.maximumf"}},
      {7, {"arith.minsi", "arith.minimumf"}}, {8, {"arith.maxui", "arith.maxui"}},
      {9, {"arith.minui", "arith.minui"}},    {10, {"", ""}}};
  const Element element = step.type().element;
  const auto& names = kOperations.at(step.op.integer("atomic_rmw_op"));
  const std::string_view name = isFloat(element) ? names.second : names.first;
  const Lanes lanes = lanesOf(step, 2);
  step.give(
      step.lowering.memory.exchange(lanes.pointers, lanes.mask, element, [&](const Tensor& seen, const Index& index) {
        const Tensor value = laneOf(step, 1, index);
        return name.empty() ? value : arithmetic(step.out, name, {seen, value});
      }));
}

void compareAndSwap(Step& step) {
  const Element element = step.type().element;
  const Lanes lanes = lanesOf(step, 3);
  const char* const isSame =
      element == Element::kF32 || element == Element::kF64 ? "(bits_of_@S($0) == bits_of_@S($1))" : "($0 == $1)";
  step.give(
      step.lowering.memory.exchange(lanes.pointers, lanes.mask, element, [&](const Tensor& seen, const Index& index) {
        const Tensor isExpected = combine(Element::kI1, spelled(isSame, element), {seen, laneOf(step, 1, index)});
        return select(isExpected, laneOf(step, 2, index), seen);
      }));
}

void advanceBlock(Step& step) {
  Parts parts = step.lowering.partsOf(step.op.operands.at(0));
  const size_t rank = step.type().shape.size();
  for (size_t axis = 0; axis < rank; ++axis) {
    Tensor& offset = parts.at(1 + 2 * rank + axis);
    offset = add(offset, step.input(1 + axis));
  }
  step.give(parts);
}

}  // namespace

void addAccessRules(Rules& rules) {
  rules["tt.addptr"] = [](Step& step) {
    step.give(advance(step.input(0), step.input(1), bytesOf(step.type().pointee)));
  };
  rules["tt.make_tensor_ptr"] = [](Step& step) { step.give(step.inputs()); };
  rules["tt.advance"] = advanceBlock;
  rules["tt.load"] = load;
  rules["tt.store"] = store;
  rules[kMayStore] = [](Step& step) { step.give(step.lowering.memory.mayStore(step.inputs())); };
  rules["tt.atomic_rmw"] = modify;
  rules["tt.atomic_cas"] = compareAndSwap;
}

}  // namespace foothill::triton
