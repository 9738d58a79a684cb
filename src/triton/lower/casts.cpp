// Constants, and changes of type.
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

// The value of a hint on the result, or an empty text.
std::string hintOf(const Step& step, std::string_view name) {
  for (const Operation* mark : step.lowering.uses[step.op.results.at(0)].marks) {
    if (mark->has(name)) return mark->text(name);
  }
  return {};
}

template <Sign kSign>
void castAs(Step& step) {
  step.give(convert(step.out, step.input(0), step.type().element, kSign));
}

template <Sign kSign>
void narrowToInteger(Step& step) {
  if (hintOf(step, "overflow_mode") != "saturate") return castAs<kSign>(step);
  const auto signBy = [&](std::string_view hint, Sign otherwise) {
    return hintOf(step, hint) == "true" ? Sign::kUnsigned : otherwise;
  };
  step.give(saturate(step.out, step.input(0), step.type().element, signBy("saturate_src_unsigned", Sign::kSigned),
                     signBy("saturate_dst_unsigned", kSign)));
}

void betweenFloatTypes(Step& step) {
  constexpr int64_t kTowardZero = 0;
  Emitter& out = step.out;
  const Element to = step.type().element;
  if (!step.op.has("rounding") || step.op.integer("rounding") != kTowardZero) return castAs<Sign::kSigned>(step);
  // One step back wherever the nearest lies further out.
  const Tensor exact = out.evaluated(step.input(0));
  const Tensor nearest = out.evaluated(convert(out, exact, to));
  const Tensor isBeyond = combine(Element::kI1, "(!(__builtin_fabs($0) <= __builtin_fabs($1)) & ($1 == $1))",
                                  {widen(out, nearest), widen(out, exact)}, 4);
  const Element bits = integerOfSize(to);
  step.give(bitcast(combine(bits, spelled("((@S)((@W)$0 - $1))", bits), {bitcast(nearest, bits), isBeyond}), to));
}

void reinterpret(Step& step) { step.give(bitcast(step.input(0), step.type().element)); }

}  // namespace

void addCastRules(Rules& rules) {
  rules["arith.constant"] = constant;
  rules["ub.poison"] = [](Step& step) {
    const Type& type = step.type();
    if (!type.isBlockPointer) return step.give(broadcast(fromBits(type.element, 0), type.shape));
    Parts parts{integer(Element::kPointer, 0)};
    parts.resize(1 + 2 * type.shape.size(), integer(Element::kI64, 0));
    parts.resize(1 + 3 * type.shape.size(), integer(Element::kI32, 0));
    step.give(parts);
  };
  for (const char* name : {"arith.extsi", "arith.sitofp", "arith.extf", "arith.truncf", "arith.index_cast"}) {
    rules[name] = castAs<Sign::kSigned>;
  }
  for (const char* name : {"arith.extui", "arith.uitofp", "arith.index_castui"}) rules[name] = castAs<Sign::kUnsigned>;
  rules["arith.trunci"] = rules["arith.fptosi"] = narrowToInteger<Sign::kSigned>;
  rules["arith.fptoui"] = narrowToInteger<Sign::kUnsigned>;
  rules["tt.fp_to_fp"] = betweenFloatTypes;
  for (const char* name : {"arith.bitcast", "tt.bitcast", "tt.int_to_ptr", "tt.ptr_to_int"}) rules[name] = reinterpret;
}

}  // namespace foothill::triton
