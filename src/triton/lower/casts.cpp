// Changes of type.
#include "triton/lower/lowering.h"

namespace foothill::triton {
namespace {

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
