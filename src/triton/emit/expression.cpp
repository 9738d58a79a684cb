#include "triton/emit/expression.h"

namespace foothill::triton {
namespace {

void appendText(const Expression& expression, std::string& text) {
  const std::string& pattern = expression.pattern;
  for (size_t at = 0; at < pattern.size(); ++at) {
    if (pattern[at] == '$') {
      appendText(expression.operands.at(pattern[++at] - '0'), text);
    } else {
      text += pattern[at];
    }
  }
}

}  // namespace

Expression::Expression(std::string pattern, std::vector<Expression> operands, Form form)
    : pattern(std::move(pattern)), operands(std::move(operands)), form(std::move(form)) {
  for (const Expression& operand : this->operands) axes |= operand.axes;
}

std::optional<int64_t> Expression::columnStride() const {
  if (!variesWith(kColumns)) return 0;
  if (operands.empty()) return 1;
  if (form.scales.empty()) return {};
  uint64_t sum = 0;
  for (size_t index = 0; index < operands.size(); ++index) {
    const std::optional<int64_t> stride = operands[index].columnStride();
    if (!stride) return {};
    sum += static_cast<uint64_t>(*stride) * static_cast<uint64_t>(form.scales[index]);
  }
  return static_cast<int64_t>(sum);
}

Expression Expression::columnTerms() const {
  if (!variesWith(kColumns)) return Expression(0);
  if (form.scales.empty()) return *this;
  std::vector<Expression> terms;
  terms.reserve(operands.size());
  for (const Expression& operand : operands) terms.push_back(operand.columnTerms());
  return {pattern, std::move(terms), form};
}

Expression Expression::conjuncts(bool withColumn) const {
  if (!form.isConjunction) return variesWith(kColumns) == withColumn ? *this : Expression(1);
  Expression first = operands[0].conjuncts(withColumn);
  Expression second = operands[1].conjuncts(withColumn);
  if (first.pattern == "1") return second;
  if (second.pattern == "1") return first;
  return {pattern, {std::move(first), std::move(second)}, form};
}

bool Expression::gatherBounds(std::vector<Bound>& bounds) const {
  using enum Order;
  if (form.isConjunction) return operands[0].gatherBounds(bounds) && operands[1].gatherBounds(bounds);
  if (form.order == kUnknown) return pattern == "1";
  const size_t side = operands[0].variesWith(kColumns) ? 0 : 1;
  constexpr Order kMirrored[] = {kUnknown, kGreater, kAtLeast, kLess, kAtMost};
  bounds.push_back(
      {&operands[side], &operands[1 - side], side == 0 ? form.order : kMirrored[static_cast<int>(form.order)]});
  return operands[side].columnStride() == 1 && !operands[1 - side].variesWith(kColumns);
}

std::string describe(const Expression& expression) {
  std::string text;
  appendText(expression, text);
  return text;
}

}  // namespace foothill::triton
