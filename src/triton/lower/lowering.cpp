#include "triton/lower/lowering.h"

namespace foothill::triton {
namespace {

constexpr int kDeepestCalls = 100;
// A block that weighs more than this is computed once, into memory. Indices and masks may weigh more than numbers,
// since loads and stores learn from their structure.
constexpr int kMostRepeatedWeight = 3;
constexpr int kMostRepeatedIndexWeight = 20;
constexpr int kMostWeight = 64;

Tensor prepared(Emitter& out, const Tensor& tensor, int uses) {
  if (tensor->unrounded) return narrowResult(out, prepared(out, tensor->unrounded, uses), tensor->element);
  if (tensor->isUniform || tensor->shape.empty()) return out.evaluated(tensor);
  const int limit = uses <= 1 ? kMostWeight : isFloat(tensor->element) ? kMostRepeatedWeight : kMostRepeatedIndexWeight;
  return uses > 0 && tensor->weight > limit ? out.evaluated(tensor) : tensor;
}

Parts slice(const Parts& parts, size_t begin, size_t count) {
  if (begin + count > parts.size()) reject("there are too few operands");
  const std::span<const Tensor> part = std::span(parts).subspan(begin, count);
  return {part.begin(), part.end()};
}

}  // namespace

const Type& Lowering::typeOf(ValueId value) const {
  const Type& type = module.values[value].type;
  if (type.element == Element::kOther || (type.element == Element::kPointer && type.pointee == Element::kOther)) {
    reject("the type {} is not supported", type.text);
  }
  return type;
}

std::vector<std::pair<Element, Extents>> Lowering::layoutOf(ValueId value) const {
  const Type& type = typeOf(value);
  if (!type.isBlockPointer) return {{type.element, type.shape}};
  std::vector<std::pair<Element, Extents>> layout{{Element::kPointer, {}}};
  layout.resize(1 + 2 * type.shape.size(), {Element::kI64, {}});
  layout.resize(1 + 3 * type.shape.size(), {Element::kI32, {}});
  return layout;
}

const Parts& Lowering::partsOf(ValueId value) const { return values_.at(value); }

Parts Lowering::partsOf(std::span<const ValueId> values) const {
  Parts all;
  for (const ValueId value : values) all.insert(all.end(), partsOf(value).begin(), partsOf(value).end());
  return all;
}

void Lowering::define(std::span<const ValueId> values, const Parts& parts) {
  auto next = parts.begin();
  for (const ValueId value : values) {
    Parts own;
    for (const auto& [element, shape] : layoutOf(value)) {
      if (next == parts.end() || (*next)->element != element || (*next)->shape != shape) {
        reject("a value does not have its declared type, {}", typeOf(value).text);
      }
      own.push_back(prepared(out, *next++, uses[value].count));
    }
    values_[value] = std::move(own);
  }
  if (next != parts.end()) reject("there are too many values");
}

std::vector<Variable> Lowering::variablesFor(std::span<const ValueId> values, bool areCarried) {
  std::vector<Variable> variables;
  for (const ValueId value : values) {
    for (const auto& [element, shape] : layoutOf(value)) variables.emplace_back(out, element, shape, areCarried);
  }
  return variables;
}

void Lowering::enter(const Operation& operation) {
  current = &operation;
  if (!module.locations[operation.location].file.empty()) out.location = module.locations[operation.location];
}

void Lowering::lower(const Operation& operation) {
  enter(operation);
  const auto rule = rules_.find(operation.name);
  if (rule == rules_.end()) reject("Foothill has no translation of it");
  Step step(*this, operation);
  rule->second(step);
  for (const ValueId value : uses.endingAt(operation)) values_.erase(value);
}

void Lowering::forget(const Block& block, bool onlyLocal) {
  const auto forgetAll = [&](const std::vector<ValueId>& values) {
    for (const ValueId value : values) {
      if (!onlyLocal || !uses[value].leavesBlock) values_.erase(value);
    }
  };
  forgetAll(block.arguments);
  for (const Operation& operation : block.operations) forgetAll(operation.results);
}

Parts Lowering::lowerBlock(const Block& block, Parts arguments) {
  if (block.operations.empty()) reject("a block is empty");
  if (++depth_ > kDeepestCalls) reject("calls and regions nest more than {} deep", kDeepestCalls);
  const Operation* const outer = current;
  define(block.arguments, arguments);
  arguments.clear();  // or none would be writable
  for (const Operation& operation : std::span(block.operations).first(block.operations.size() - 1)) lower(operation);
  Parts passed = partsOf(block.operations.back().operands);
  forget(block, true);
  --depth_;
  enter(*outer);
  return passed;
}

Parts Lowering::inlineRegion(const Region& region, const Parts& arguments) {
  return region.size() == 1 ? lowerBlock(region[0], arguments) : lowerBranches(region, arguments);
}

Parts Lowering::lowerBranches(const Region& region, const Parts& arguments) {
  const std::string name = out.freshName("to");
  std::vector<std::vector<Variable>> taken(region.size());
  std::vector<Variable> results;
  for (size_t index = 0; index < region.size(); ++index) {
    if (index > 0) taken[index] = variablesFor(region[index].arguments);
    const Operation& end = region[index].operations.at(region[index].operations.size() - 1);
    if (end.successors.empty() && results.empty()) results = variablesFor(end.operands);
  }
  for (size_t index = 0; index < region.size(); ++index) {
    out.label(format("{}_{}", name, index));
    const size_t loans = memory.loanCount();
    const Parts passed = lowerBlock(region[index], index == 0 ? arguments : readAll(taken[index]));
    if (index > 0) memory.endLoansSince(loans);
    const Operation& end = region[index].operations.back();
    const auto jump = [&](size_t successor, size_t begin) {
      const size_t target = end.successors.at(successor);
      Variable::assign(out, taken[target], slice(passed, begin, taken[target].size()));
      out.line("goto {}_{};", name, target);
      return begin + taken[target].size();
    };
    if (end.successors.empty()) {
      Variable::assign(out, results, passed);
      out.line("goto {};", name);
    } else if (end.name == "cf.br") {
      jump(0, 0);
    } else if (end.name == "cf.cond_br") {
      size_t second = 0;
      out.nest(format("if ({})", passed.at(0)->first()), [&] { second = jump(0, 1); });
      jump(1, second);
    } else {
      reject("Foothill has no translation of {}", end.name);
    }
  }
  out.label(name);
  for (const Block& block : region) forget(block, false);
  return readAll(results);
}

Parts Step::group(size_t number) const {
  size_t begin = 0;
  const std::vector<int64_t> sizes = op.integers("operandSegmentSizes");
  for (size_t index = 0; index <= number; ++index) {
    if (static_cast<size_t>(sizes.at(index)) > op.operands.size() - begin) reject("there are too few operands");
    begin += sizes[index];
  }
  return lowering.partsOf(std::span(op.operands).first(begin).last(sizes[number]));
}

size_t Step::axis(std::string_view attribute) const {
  const int64_t rank = std::ssize(input(0)->shape);
  const int64_t axis = op.integer(attribute);
  if (axis < -rank || axis >= rank) reject("{} is {}, but the rank is {}", attribute, axis, rank);
  return axis < 0 ? axis + rank : axis;
}

Tensor Step::writable(size_t index) {
  const Tensor& tensor = input(index);
  if (!tensor->isScratch || tensor.use_count() > 1 || lowering.uses[op.operands[index]].last != &op)
    return out.copy(tensor);
  out.forgetComputed();
  return tensor;
}

Parts readAll(const std::vector<Variable>& variables) {
  Parts parts;
  parts.reserve(variables.size());
  for (const Variable& variable : variables) parts.push_back(variable.read());
  return parts;
}

}  // namespace foothill::triton
