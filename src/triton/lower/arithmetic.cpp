// Operations on each element that C has, or the prelude.
#include "triton/lower/arithmetic.h"

namespace foothill::triton {
namespace {

// Enough that a quotient which is used twice is computed once.
constexpr int kDivisionWeight = 21;

struct Formula {
  const char* name;
  size_t inputs;
  const char* pattern;
  int weight = 1;
  Sign sign = Sign::kUnsigned;  // of a boolean operand
};

constexpr Formula kOnIntegers[] = {
    {"arith.subi", 2, "((@S)((@W)$0 - (@W)$1))"},
    {"arith.divsi", 2, "div_@S($0, $1)", kDivisionWeight, Sign::kSigned},
    {"arith.divui", 2, "((@S)div_@U($0, $1))", kDivisionWeight},
    {"arith.remsi", 2, "rem_@S($0, $1)", kDivisionWeight, Sign::kSigned},
    {"arith.remui", 2, "((@S)rem_@U($0, $1))", kDivisionWeight},
    {"arith.maxsi", 2, "max_@S($0, $1)", 1, Sign::kSigned},
    {"arith.maxui", 2, "((@S)max_@U($0, $1))"},
    {"arith.minsi", 2, "min_@S($0, $1)", 1, Sign::kSigned},
    {"arith.minui", 2, "((@S)min_@U($0, $1))"},
    {"arith.andi", 2, "((@S)($0 & $1))"},
    {"arith.ori", 2, "((@S)($0 | $1))"},
    {"arith.xori", 2, "((@S)($0 ^ $1))"},
    {"arith.shli", 2, "shl_@S($0, $1)"},
    {"arith.shrsi", 2, "shr_@S($0, $1)", 1, Sign::kSigned},
    {"arith.shrui", 2, "((@S)shr_@U($0, $1))"},
    {"math.absi", 1, "abs_@S($0)"},
};

constexpr Formula kOnFloats[] = {
    {"arith.addf", 2, "($0 + $1)"},
    {"arith.subf", 2, "($0 - $1)"},
    {"arith.mulf", 2, "($0 * $1)"},
    {"arith.divf", 2, "($0 / $1)", 8},
    {"tt.precise_divf", 2, "($0 / $1)", 8},
    {"arith.remf", 2, "__builtin_fmod@F($0, $1)", 32},
    {"arith.negf", 1, "(-$0)"},
    {"arith.maxnumf", 2, "maxnum_@S($0, $1)", 2},
    {"arith.minnumf", 2, "minnum_@S($0, $1)", 2},
    {"arith.maximumf", 2, "maximum_@S($0, $1)", 2},
    {"arith.minimumf", 2, "minimum_@S($0, $1)", 2},
    {"math.absf", 1, "__builtin_fabs@F($0)"},
    {"math.floor", 1, "__builtin_floor@F($0)"},
    {"math.ceil", 1, "__builtin_ceil@F($0)"},
    {"math.trunc", 1, "__builtin_trunc@F($0)"},
    {"math.round", 1, "__builtin_round@F($0)", 8},
    {"math.roundeven", 1, "__builtin_rint@F($0)"},
    {"math.copysign", 2, "__builtin_copysign@F($0, $1)"},
    {"math.fma", 3, "__builtin_fma@F($0, $1, $2)"},
    {"math.sqrt", 1, "__builtin_sqrt@F($0)", 8},
    {"tt.precise_sqrt", 1, "__builtin_sqrt@F($0)", 8},
    {"math.rsqrt", 1, "(1 / __builtin_sqrt@F($0))", 16},
};

// In the order of MLIR's predicates.
constexpr const char* kIntegerComparisons[] = {
    "($0 == $1)", "($0 != $1)",        "($0 < $1)",          "($0 <= $1)",        "($0 > $1)",
    "($0 >= $1)", "((@U)$0 < (@U)$1)", "((@U)$0 <= (@U)$1)", "((@U)$0 > (@U)$1)", "((@U)$0 >= (@U)$1)"};
constexpr const char* kFloatComparisons[] = {"0",
                                             "($0 == $1)",
                                             "($0 > $1)",
                                             "($0 >= $1)",
                                             "($0 < $1)",
                                             "($0 <= $1)",
                                             "__builtin_islessgreater($0, $1)",
                                             "(!__builtin_isunordered($0, $1))",
                                             "(!__builtin_islessgreater($0, $1))",
                                             "(!($0 <= $1))",
                                             "(!($0 < $1))",
                                             "(!($0 >= $1))",
                                             "(!($0 > $1))",
                                             "($0 != $1)",
                                             "__builtin_isunordered($0, $1)",
                                             "1"};

Parts converted(Emitter& out, Parts operands, Element to, Sign sign = Sign::kSigned) {
  for (Tensor& operand : operands) operand = convert(out, operand, to, sign);
  return operands;
}

Tensor onIntegers(Emitter& out, const Formula& formula, const Parts& operands) {
  const Element element = operands[0]->element;
  const Element wide = element == Element::kI1 ? Element::kI8 : element;
  Expression::Form form;
  if (formula.name == std::string_view("arith.subi") && bytesOf(element) >= 4) form.scales = {1, -1};
  const Parts inputs = converted(out, operands, wide, formula.sign);
  return convert(out, combine(wide, spelled(formula.pattern, wide), inputs, formula.weight, form), element);
}

Tensor onBooleans(std::string_view name, const Parts& operands) {
  const Tensor& a = operands.at(0);
  const Tensor& b = operands.at(1);
  if (name == "arith.andi" || name == "arith.muli") return both(a, b);
  return combine(Element::kI1, name == "arith.ori" ? "($0 | $1)" : "($0 ^ $1)", {a, b});
}

template <size_t kCount>
const char* comparisonOf(const Step& step, const char* const (&patterns)[kCount]) {
  const auto predicate = static_cast<size_t>(step.op.integer("predicate"));
  if (predicate >= kCount || step.op.operands.size() != 2) reject("it is no known comparison");
  return patterns[predicate];
}

void compareIntegers(Step& step) {
  const std::string_view pattern = comparisonOf(step, kIntegerComparisons);
  const Element element = std::max(step.input(0)->element, Element::kI8);
  const Parts inputs = converted(step.out, step.inputs(), element);
  const int64_t predicate = step.op.integer("predicate");
  Expression::Form form;
  if (predicate >= 2 && predicate <= 5) form.order = static_cast<Expression::Order>(predicate - 1);
  step.give(combine(Element::kI1, spelled(pattern, element), inputs, 1, form));
}

void compareFloats(Step& step) {
  const char* const pattern = comparisonOf(step, kFloatComparisons);
  step.give(combine(Element::kI1, pattern, converted(step.out, step.inputs(), wideOf(step.input(0)->element))));
}

void choose(Step& step) {
  Parts chosen;
  const Parts& others = step.lowering.partsOf(step.op.operands.at(2));
  for (const Tensor& part : step.lowering.partsOf(step.op.operands[1])) {
    chosen.push_back(select(step.input(0), part, others.at(chosen.size())));
  }
  step.give(chosen);
}

void clamp(Step& step) {
  const bool keepsNan = step.op.integer("propagateNan") != 0;
  const Tensor raised =
      arithmetic(step.out, keepsNan ? "arith.maximumf" : "arith.maxnumf", {step.input(0), step.input(1)});
  step.give(arithmetic(step.out, keepsNan ? "arith.minimumf" : "arith.minnumf", {raised, step.input(2)}));
}

void highProduct(Step& step) {
  const Element element = step.input(0)->element;
  const char* const wide = element == Element::kI64 ? "unsigned __int128" : "u64";
  const std::string pattern = spelled(format("((@S)(({})(@U)$0 * (@U)$1 >> @B))", wide), element);
  step.give(combine(element, pattern, {step.input(0), step.input(1)}, 4));
}

}  // namespace

Tensor arithmetic(Emitter& out, std::string_view name, const Parts& operands) {
  const Element element = operands.at(0)->element;
  const bool isBitwise = name == "arith.andi" || name == "arith.ori" || name == "arith.xori";
  if (element == Element::kI1 && (isBitwise || name == "arith.addi" || name == "arith.muli")) {
    return onBooleans(name, operands);
  }
  if (name == "arith.divsi" && element == Element::kI32) {
    return combine(element, "quotient_i32($0, $1)", {operands[0], operands.at(1)}, kDivisionWeight);
  }
  if (name == "arith.addi" && isInteger(element)) return add(operands[0], operands.at(1));
  if (name == "arith.muli" && isInteger(element)) return multiply(operands[0], operands.at(1));
  for (const Formula& formula : isFloat(element) ? std::span<const Formula>(kOnFloats) : kOnIntegers) {
    if (name != formula.name || operands.size() != formula.inputs) continue;
    if (!isFloat(element)) return onIntegers(out, formula, operands);
    const Element wide = wideOf(element);
    const Parts inputs = converted(out, operands, wide);
    return narrowResult(out, combine(wide, spelled(formula.pattern, wide), inputs, formula.weight), element);
  }
  reject("its operands have the wrong number or type");
}

void addArithmeticRules(Rules& rules) {
  const auto byFormula = [](Step& step) { step.give(arithmetic(step.out, step.op.name, step.inputs())); };
  for (const Formula& formula : kOnIntegers) rules[formula.name] = byFormula;
  for (const Formula& formula : kOnFloats) rules[formula.name] = byFormula;
  rules["arith.addi"] = rules["arith.muli"] = byFormula;
  rules["arith.cmpi"] = compareIntegers;
  rules["arith.cmpf"] = compareFloats;
  rules["arith.select"] = choose;
  rules["tt.clampf"] = clamp;
  rules["tt.mulhiui"] = highProduct;
  rules["ascend.mod"] = [](Step& step) {
    step.give(arithmetic(step.out, isFloat(step.type().element) ? "arith.remf" : "arith.remsi", step.inputs()));
  };
}

}  // namespace foothill::triton
