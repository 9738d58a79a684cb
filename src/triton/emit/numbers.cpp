#include "triton/emit/numbers.h"

#include <bit>

namespace foothill::triton {
namespace {

using enum Element;

Tensor castByHost(Emitter& out, const Tensor& x, Element to) {
  const Tensor from = out.inMemory(x);
  Tensor result = out.allocate(to, x->shape);
  out.serve(service::Cast{x->element, to, x->count()}, result, from);
  return result;
}

Tensor betweenFloats(Emitter& out, const Tensor& x, Element to) {
  const Element from = x->element;
  if (x->unrounded && to >= kF32) return convert(out, x->unrounded, to);
  if (from == kF32 && to == kF16) return combine(to, "to_f16($0)", {x}, 8);
  if (from == kF32 && to == kBF16) return combine(to, "to_bf16($0)", {x}, 4);
  if (from == kF16 && to == kF32) return combine(to, "from_f16($0)", {x}, 5);
  if (from == kBF16 && to == kF32) return combine(to, "from_bf16($0)", {x});
  if (from >= kF32 && to >= kF32) return combine(to, spelled("((@S)$0)", to), {x});
  if (from >= kF32 || to == kF32) return castByHost(out, x, to);
  return betweenFloats(out, betweenFloats(out, x, kF32), to);
}

Tensor fromInteger(const Tensor& x, Element to, Sign sign) {
  if (to == kI1) return combine(to, "($0 & 1)", {x});
  const bool isSigned = sign == Sign::kSigned;
  const std::string value =
      x->element == kI1 && isSigned ? "-(i32)$0" : spelled(isSigned ? "$0" : "(@U)$0", x->element);
  if (x->constant && x->element == kI32 && to == kI64 && isSigned) return integer(to, *x->constant, x->shape);
  Expression::Form form;
  if (bytesOf(x->element) >= 4 && !isFloat(to) && bytesOf(to) >= 4) form.scales = {1};
  return combine(to, format("(({}){})", cTypeOf(to), value), {x}, 1, form);
}

}  // namespace

std::string spelled(std::string_view pattern, Element element) {
  const int bits = 8 * bytesOf(element);
  std::string text;
  for (size_t at = 0; at < pattern.size(); ++at) {
    const char letter = pattern[at] == '@' ? pattern[++at] : '\0';
    text += letter == 'S'   ? cTypeOf(element)
            : letter == 'U' ? format("u{}", bits)
            : letter == 'W' ? format("u{}", std::max(bits, 32))
            : letter == 'B' ? format("{}", bits)
            : letter == 'F' ? std::string(element == kF64 ? "" : "f")
                            : std::string(1, pattern[at]);
  }
  return text;
}

Tensor convert(Emitter& out, const Tensor& x, Element to, Sign sign) {
  if (x->element == to) return x;
  if (isFloat(x->element) && isFloat(to)) return betweenFloats(out, x, to);
  if (isFloat(to)) return convert(out, fromInteger(x, wideOf(to), sign), to);
  if (!isFloat(x->element)) return fromInteger(x, to, sign);
  const Tensor wide = widen(out, x);
  const bool isUnsigned = sign == Sign::kUnsigned;
  const Element whole = to == kI64 || (to == kI32 && isUnsigned) ? kI64 : kI32;
  const std::string call = format("(({}){}_of_{}($0))", cTypeOf(whole),
                                  to == kI64 && isUnsigned ? "u64" : cTypeOf(whole), cTypeOf(wide->element));
  return convert(out, combine(whole, call, {wide}, 4), to);
}

Tensor narrowResult(Emitter& out, const Tensor& wide, Element to) {
  if (to != kBF16) return convert(out, wide, to);
  Node node = *convert(out, wide, to);
  node.unrounded = wide;
  return share(std::move(node));
}

Tensor saturate(Emitter& out, const Tensor& x, Element to, Sign from, Sign toSign) {
  if (to == kI64 || to == kI1) return convert(out, x, to, toSign);
  const int bits = 8 * bytesOf(to) - (toSign == Sign::kSigned ? 1 : 0);
  const int64_t greatest = (int64_t{1} << bits) - 1;
  const std::string pattern = from == Sign::kUnsigned ? format("((i64)min_u64($0, {}))", greatest)
                                                      : format("min_i64(max_i64($0, {}), {})",
                                                               toSign == Sign::kSigned ? -greatest - 1 : 0, greatest);
  return convert(out, combine(kI64, pattern, {convert(out, x, kI64, from)}, 2), to);
}

Tensor bitcast(const Tensor& x, Element to) {
  if (x->element == to) return x;
  if (bytesOf(x->element) != bytesOf(to)) reject("the two types differ in size");
  const auto isNative = [](Element element) { return element == kF32 || element == kF64; };
  if (isNative(to)) return combine(to, spelled("@S_of_bits($0)", to), {x});
  const std::string bits = spelled(isNative(x->element) ? "bits_of_@S($0)" : "$0", x->element);
  return combine(to, format("(({}){})", cTypeOf(to), bits), {x});
}

Tensor real(Emitter& out, Element element, double value, const Extents& shape) {
  const Tensor wide = element == kF64
                          ? uniform(kF64, format("f64_of_bits({:#x}UL)", std::bit_cast<uint64_t>(value)))
                          : uniform(kF32, format("((f32)f64_of_bits({:#x}UL))", std::bit_cast<uint64_t>(value)));
  Node node = *broadcast(out.evaluated(convert(out, wide, element)), shape);
  if (std::bit_cast<uint64_t>(value) == 0) node.constant = 0;
  return share(std::move(node));
}

Tensor add(const Tensor& a, const Tensor& b) {
  Expression::Form form;
  if (bytesOf(a->element) >= 4) form.scales = {1, 1};
  return combine(a->element, spelled("((@S)((@W)$0 + (@W)$1))", a->element), {a, b}, 1, form);
}

Tensor multiply(const Tensor& a, const Tensor& b) {
  if (a->constant && !b->constant) return multiply(b, a);
  if (b->constant && bytesOf(a->element) >= 4 && (b->shape.empty() || a->shape == b->shape)) {
    return combine(a->element, spelled(format("((@S)((@W)$0 * (@W){}))", b->first()), a->element), {a}, 1,
                   {{*b->constant}});
  }
  return combine(a->element, spelled("((@S)((@W)$0 * (@W)$1))", a->element), {a, b});
}

Tensor both(const Tensor& a, const Tensor& b) { return combine(kI1, "($0 & $1)", {a, b}, 1, {.isConjunction = true}); }

Tensor isBelow(const Tensor& x, const Tensor& end) {
  return both(combine(kI1, "($0 >= $1)", {x, integer(x->element, 0)}, 1, {.order = Expression::Order::kAtLeast}),
              combine(kI1, "($0 < $1)", {x, end}, 1, {.order = Expression::Order::kLess}));
}

Tensor select(const Tensor& condition, const Tensor& a, const Tensor& b) {
  if (a->element != b->element) reject("the operands differ in type");
  const Tensor chosen = combine(a->element, spelled("choose_@S($0, $1, $2)", a->element), {condition, a, b});
  return a->element == kPointer && a->origin == b->origin ? withOrigin(chosen, a->origin) : chosen;
}

Tensor advance(const Tensor& pointers, const Tensor& offsets, int bytes) {
  const std::string pattern = format("($0 + (u64)(i64)$1 * {})", bytes);
  return withOrigin(combine(kPointer, pattern, {pointers, offsets}, 1, {{1, bytes}}), pointers->origin);
}

}  // namespace foothill::triton
