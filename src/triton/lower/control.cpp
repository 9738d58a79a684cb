// Loops, branches, calls, and a program's place in the grid.
#include <algorithm>

#include "triton/lower/lowering.h"

namespace foothill::triton {
namespace {

// For a loop whose bounds are not constant.
constexpr int64_t kGuessedTurns = 16;
constexpr int kMostShifts = 64;

const Block& bodyOf(const Step& step, size_t region = 0) {
  if (step.region(region).size() != 1 || step.region(region)[0].operations.empty()) reject("it must have one block");
  return step.region(region)[0];
}

bool isRepeatedScalar(const ValueUses& uses, ValueId value) {
  const Operation* const definition = uses[value].definition;
  if (definition == nullptr) return false;
  if (definition->name != "arith.constant") return definition->name == "tt.splat";
  return definition->raw("value").find_first_of("[\"") == std::string::npos;
}

// Whether each turn moves all of a block of pointers or offsets by one amount. Then only that amount is carried.
bool onlyShifts(const Lowering& lowering, ValueId carried, ValueId next) {
  const Type& type = lowering.typeOf(carried);
  if (type.shape.empty() || type.isBlockPointer || bytesOf(type.element) < 4) return false;
  for (int steps = 0; next != carried; ++steps) {
    const Operation* const definition = lowering.uses[next].definition;
    if (definition == nullptr || steps == kMostShifts ||
        (definition->name != "tt.addptr" && definition->name != "arith.addi") ||
        !isRepeatedScalar(lowering.uses, definition->operands.at(1))) {
      return false;
    }
    next = definition->operands[0];
  }
  return !isFloat(type.element);
}

// The type of the amount by which such a block has moved.
Element shiftOf(const Tensor& start) { return start->element == Element::kPointer ? Element::kI64 : start->element; }

// What a `for` hands from turn to turn.
class Carried {
 public:
  Carried(Step& step, const Block& body) : out_(step.out) {
    Lowering& lowering = step.lowering;
    Parts initial;
    for (size_t index = 3; index < step.op.operands.size(); ++index) {
      const ValueId value = body.arguments.at(index - 2);
      if (onlyShifts(lowering, value, body.operations.back().operands.at(index - 3))) {
        const Element element = shiftOf(starts_[variables_.size()] = step.input(index));
        variables_.emplace_back(out_, element, Extents(), true);
        initial.push_back(integer(element, 0));
      } else {
        for (Variable& variable : lowering.variablesFor({&value, 1}, true)) variables_.push_back(std::move(variable));
        for (const Tensor& part : lowering.partsOf(step.op.operands[index])) initial.push_back(part);
      }
    }
    Variable::assign(out_, variables_, initial);
  }

  Parts read() const {
    Parts parts = readAll(variables_);
    for (const auto& [index, start] : starts_) {
      parts[index] = start->element == Element::kPointer ? advance(start, parts[index], 1) : add(start, parts[index]);
    }
    return parts;
  }

  void assign(Parts next) {
    for (const auto& [index, start] : starts_) {
      const Element element = shiftOf(start);
      const std::string difference = spelled("(@S)((@U)$0 - (@U)$1)", element);
      next[index] = out_.scalar(element, Expression(difference, {next.at(index)->first(), start->first()}));
    }
    Variable::assign(out_, variables_, next);
  }

 private:
  Emitter& out_;
  std::vector<Variable> variables_;
  std::map<size_t, Tensor> starts_;  // of those that only shift
};

void forLoop(Step& step) {
  Emitter& out = step.out;
  const Block& body = bodyOf(step);
  const Sign sign = step.op.has("unsignedCmp") ? Sign::kUnsigned : Sign::kSigned;
  const auto bound = [&](size_t operand) { return convert(out, step.input(operand), Element::kI64, sign); };
  const std::optional<int64_t> begin = bound(0)->constant;
  const std::optional<int64_t> end = bound(1)->constant;
  const double stride = std::max(static_cast<double>(bound(2)->constant.value_or(0)), 0.0);
  const double turns =
      begin && end && stride > 0 ? (static_cast<double>(*end) - static_cast<double>(*begin)) / stride : kGuessedTurns;

  Carried carried(step, body);
  const std::string counter = out.freshName("n");
  const auto turn = [&] {
    Parts arguments = carried.read();
    arguments.insert(arguments.begin(), convert(out, uniform(Element::kI64, counter), step.input(0)->element));
    carried.assign(step.lowering.lowerBlock(body, std::move(arguments)));
  };
  out.nest(format("for (i64 {0} = {1}; {0} < {2}; {0} += {3})", counter, bound(0)->first(), bound(1)->first(),
                  bound(2)->first()),
           turn, static_cast<int64_t>(std::clamp(turns, 1.0, 1e6)));
  step.give(carried.read());
}

bool watchesOtherPrograms(const Operation& loop) {
  bool watches = false;
  forEachWithin(loop, [&](const Operation& inner) {
    watches =
        watches || inner.name.starts_with("tt.atomic") || (inner.has("isVolatile") && inner.integer("isVolatile") != 0);
  });
  return watches;
}

void whileLoop(Step& step) {
  Emitter& out = step.out;
  Lowering& lowering = step.lowering;
  const std::vector<Variable> before = lowering.variablesFor(step.op.operands);
  const std::vector<Variable> after = lowering.variablesFor(step.op.results);
  Variable::assign(out, before, step.inputs());
  const auto turn = [&] {
    Parts passed = lowering.lowerBlock(bodyOf(step, 0), readAll(before));
    const Tensor goesOn = out.scalar(Element::kI1, passed.at(0)->first());
    passed.erase(passed.begin());
    Variable::assign(out, after, passed);
    out.line("if (!{}) break;", goesOn->first());
    Variable::assign(out, before, lowering.lowerBlock(bodyOf(step, 1), readAll(after)));
    if (!watchesOtherPrograms(step.op)) return;
    out.line("host->pause(host);");
    out.program.mayWait = true;
  };
  out.nest("for (;;)", turn, kGuessedTurns);
  step.give(readAll(after));
}

void branch(Step& step) {
  const std::vector<Variable> results = step.lowering.variablesFor(step.op.results);
  const auto arm = [&](const std::string& head, size_t region) {
    step.out.nest(head,
                  [&] { Variable::assign(step.out, results, step.lowering.lowerBlock(bodyOf(step, region), {})); });
  };
  arm(format("if ({})", step.input(0)->first()), 0);
  if (!step.region(1).empty()) arm("else", 1);
  step.give(readAll(results));
}

void call(Step& step) {
  const std::string name = step.op.text("callee");
  for (const Operation& function : step.lowering.module.root.regions.at(0).at(0).operations) {
    if (function.name == "tt.func" && function.text("sym_name") == name) {
      return step.give(step.lowering.inlineRegion(function.regions.at(0), step.inputs()));
    }
  }
  reject("there is no function {}", quoted(name));
}

void ofGrid(Step& step, const char* field) {
  const int64_t axis = step.op.integer("axis");
  if (axis < 0 || axis > 2) reject("axis is {}", axis);
  step.give(step.out.scalar(Element::kI32, Expression(format("host->{}[{}]", field, axis))));
}

}  // namespace

void addControlRules(Rules& rules) {
  rules["scf.for"] = forLoop;
  rules["scf.while"] = whileLoop;
  rules["scf.if"] = branch;
  rules["tt.call"] = call;
  rules["tt.get_program_id"] = [](Step& step) { ofGrid(step, "id"); };
  rules["tt.get_num_programs"] = [](Step& step) { ofGrid(step, "count"); };
  // A program is one thread.
  rules["gpu.barrier"] = [](Step& /*step*/) {};
}

}  // namespace foothill::triton
