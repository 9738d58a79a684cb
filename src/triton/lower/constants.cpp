// Values that the IR spells out, or leaves open.
#include <charconv>

#include "triton/ir/scanner.h"
#include "triton/lower/lowering.h"

namespace foothill::triton {
namespace {

template <class Number, class... Base>
Number parsed(std::string_view word, Base... base) {
  Number number{};
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number, base...);
  if (error != std::errc() || end != word.data() + word.size()) reject("{} is no number", quoted(word));
  return number;
}

Tensor fromBits(Element element, uint64_t bits) {
  const auto value = static_cast<int64_t>(bits);
  return isFloat(element) ? bitcast(integer(integerOfSize(element), value), element) : integer(element, value);
}

Tensor literal(Emitter& out, std::string_view word, Element element) {
  if (word == "true" || word == "false") return integer(element, word == "true" ? 1 : 0);
  if (word.starts_with("0x")) return fromBits(element, parsed<uint64_t>(word.substr(2), 16));
  if (isFloat(element)) return real(out, element, parsed<double>(word));
  return word.starts_with('-') ? integer(element, parsed<int64_t>(word)) : fromBits(element, parsed<uint64_t>(word));
}

// Nested lists of numbers, or their bytes as a string of hexadecimal digits.
Parts listedElements(Emitter& out, Scanner& in, Element element) {
  Parts elements;
  if (in.take("\"0x")) {
    if (element == Element::kI1) reject("booleans that are packed into bits are not supported");
    const size_t width = 2 * static_cast<size_t>(bytesOf(element));
    for (std::string_view digits = in.word(); digits.size() >= width; digits.remove_prefix(width)) {
      elements.push_back(
          fromBits(element, __builtin_bswap64(parsed<uint64_t>(digits.substr(0, width), 16)) >> (64 - 4 * width)));
    }
    return elements;
  }
  while (!in.sees(">")) {
    if (!in.take("[") && !in.take("]") && !in.take(",")) elements.push_back(literal(out, in.word(), element));
  }
  return elements;
}

void constant(Step& step) {
  const Type& type = step.type();
  Scanner in(step.op.raw("value"));
  if (!in.take("dense<")) return step.give(literal(step.out, in.word(), type.element));
  const Parts elements = listedElements(step.out, in, type.element);
  if (elements.size() == 1) return step.give(broadcast(elements[0], type.shape));
  if (std::ssize(elements) != countOf(type.shape)) reject("it lists {} elements", elements.size());
  const Tensor block = step.out.allocate(type.element, type.shape);
  for (size_t index = 0; index < elements.size(); ++index) {
    step.out.line("{}[{}] = {};", block->data, index, elements[index]->first());
  }
  step.give(block);
}

void poison(Step& step) {
  Parts zeros;
  for (const auto& [element, shape] : step.lowering.layoutOf(step.op.results.at(0))) {
    zeros.push_back(broadcast(fromBits(element, 0), shape));
  }
  step.give(zeros);
}

}  // namespace

void addConstantRules(Rules& rules) {
  rules["arith.constant"] = constant;
  rules["ub.poison"] = poison;
}

}  // namespace foothill::triton
