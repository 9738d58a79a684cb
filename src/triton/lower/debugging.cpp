// tl.device_print and tl.device_assert.
#include "triton/lower/lowering.h"

namespace foothill::triton {
namespace {

void print(Step& step) {
  const std::string prefix = step.op.text("prefix");
  const bool inHex = step.op.integer("hex") != 0;
  if (step.op.operands.empty()) step.out.serve(service::Print{Element::kOther, {}, false, 0}, {}, {}, {}, prefix);
  for (size_t number = 0; number < step.op.operands.size(); ++number) {
    Tensor values = step.input(number);
    const Element element = values->element;
    const bool isSigned = step.op.integers("isSigned").at(number) != 0 && element != Element::kI1 && !inHex;
    const bool showsBits = inHex || element == Element::kPointer;
    if (showsBits) values = bitcast(values, integerOfSize(element));
    const Element wide = isFloat(values->element) ? Element::kF64 : Element::kI64;
    const Sign sign = isSigned ? Sign::kSigned : Sign::kUnsigned;
    values = step.out.copy(convert(step.out, widen(step.out, values), wide, sign));
    const std::string text = step.op.operands.size() > 1 ? format("{}(operand {}) ", prefix, number) : prefix;
    step.out.serve(service::Print{wide, values->shape, isSigned, showsBits ? 2 * bytesOf(element) : 0}, {}, values, {},
                   text);
  }
}

void require(Step& step) {
  // The wheel adds these to integer arithmetic in debug mode, and drops them on the way to the chip.
  if (step.op.has("tt.auto_overflow_assert")) return;
  const Tensor& holds = step.input(0);
  const std::string failed = step.out.freshName("failed");
  step.out.line("int {} = 0;", failed);
  step.out.forEach(
      holds->shape, [&](const Index& index) { step.out.line("{} |= !{};", failed, holds->at(index)); }, true);
  step.out.failIf(failed, format("the assertion {} failed", quoted(step.op.text("message"))));
}

}  // namespace

void addDebuggingRules(Rules& rules) {
  rules["tt.print"] = print;
  rules["tt.assert"] = require;
}

}  // namespace foothill::triton
