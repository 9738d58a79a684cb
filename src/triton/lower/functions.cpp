// Transcendental functions, and the rest of libdevice.
#include <algorithm>
#include <cfenv>

#include "triton/lower/arithmetic.h"

namespace foothill::triton {
namespace {

using Names = std::map<std::string_view, std::string_view>;

// Those that the host computes, and how many operands each has. run/functions.cpp has the other half.
size_t arityOnHost(std::string_view name) {
  constexpr std::string_view kUnary[] = {
      "acos",    "acosh",  "asin",    "asinh", "atan",   "atanh", "cbrt",   "cos",           "cosh",
      "cospi",   "erf",    "erfc",    "erfcx", "erfinv", "exp",   "exp10",  "cyl_bessel_i0", "cyl_bessel_i1",
      "exp2",    "expm1",  "erfcinv", "log",   "log10",  "log1p", "log2",   "sin",           "normcdfinv",
      "normcdf", "lgamma", "sinh",    "sinpi", "tan",    "tanh",  "tgamma", "rcbrt"};
  if (name == "pow" || name == "atan2") return 2;
  return std::ranges::find(kUnary, name) != std::end(kUnary) ? 1 : 0;
}

Tensor onHost(Emitter& out, std::string_view name, Parts operands) {
  const Element element = operands.at(0)->element;
  const Extents shape = operands[0]->shape;
  if (!isFloat(element) || operands.size() != arityOnHost(name)) reject("its operands have the wrong number or type");
  for (Tensor& operand : operands) {
    if (operand->shape != shape) reject("the operands differ in shape");
    operand = out.inMemory(convert(out, operand, wideOf(element)));
  }
  // A copy that was made just now can take the result.
  const bool isSpare = operands[0]->isScratch && operands[0].use_count() == 1;
  const Tensor result = isSpare ? operands[0] : out.allocate(wideOf(element), shape);
  out.serve(service::Function{std::string(name), result->element, result->count()}, result, operands[0],
            operands.back());
  out.addWork(16 * result->count());
  return narrowResult(out, result, element);
}

const Names kOperations = {{"abs", "math.absf"},    {"ceil", "math.ceil"},           {"floor", "math.floor"},
                           {"trunc", "math.trunc"}, {"round", "math.round"},         {"rint", "math.roundeven"},
                           {"sqrt", "math.sqrt"},   {"rsqrt", "math.rsqrt"},         {"copysign", "math.copysign"},
                           {"fma", "math.fma"},     {"fmax", "arith.maxnumf"},       {"fmin", "arith.minnumf"},
                           {"fmod", "arith.remf"},  {"nearbyint", "math.roundeven"}, {"add", "arith.addf"},
                           {"sub", "arith.subf"},   {"mul", "arith.mulf"},           {"div", "arith.divf"},
                           {"divide", "arith.divf"}};

// Of operands that are F32 or integers.
const Names kPatterns = {
    {"abs_i32", "abs_i32($0)"},
    {"brev", "reversed($0)"},
    {"byte_perm", "permuted($0, $1, $2)"},
    {"clz", "__builtin_clzl((u64)(u32)$0 << 32 | 1U << 31)"},
    {"fdim", "__builtin_fdimf($0, $1)"},
    {"ffs", "__builtin_ffsl($0)"},
    {"finite", "(__builtin_fabsf($0) < __builtin_inff())"},
    {"float2half", "$0"},
    {"float_as_int", "bits_of_f32($0)"},
    {"float_as_uint", "bits_of_f32($0)"},
    {"hadd", "(((i64)$0 + $1) >> 1)"},
    {"half2float", "$0"},
    {"hypot", "__builtin_hypotf($0, $1)"},
    {"ilogb", "__builtin_logbf($0)"},
    {"int_as_float", "f32_of_bits($0)"},
    {"isinf", "(__builtin_fabsf($0) == __builtin_inff())"},
    {"isnan", "__builtin_isunordered($0, 0.0F)"},
    {"j0", "j0($0)"},
    {"j1", "j1($0)"},
    {"jn", "jn($0, $1)"},
    {"ldexp", "__builtin_ldexpf($0, $1)"},
    {"llrint", "i64_of_f32(__builtin_rintf($0))"},
    {"llround", "i64_of_f32(__builtin_roundf($0))"},
    {"logb", "__builtin_logbf($0)"},
    {"max", "max_i32($0, $1)"},
    {"min", "min_i32($0, $1)"},
    {"mul24", "((i64)((i32)((u32)$0 << 8) >> 8) * ((i32)((u32)$1 << 8) >> 8))"},
    {"mulhi", "((i64)$0 * $1 >> 32)"},
    {"nan", "__builtin_nanf(\"\")"},
    {"nextafter", "__builtin_nextafterf($0, $1)"},
    {"norm3d", "__builtin_hypot(__builtin_hypot($0, $1), $2)"},
    {"norm4d", "__builtin_hypot(__builtin_hypot($0, $1), __builtin_hypot($2, $3))"},
    {"popc", "__builtin_popcount($0)"},
    {"rcp", "(1 / $0)"},
    {"recip", "(1 / $0)"},
    {"reciprocal", "(1 / $0)"},
    {"relu", "maximum_f32($0, 0)"},
    {"remainder", "__builtin_remainderf($0, $1)"},
    {"rhadd", "(((i64)$0 + $1 + 1) >> 1)"},
    {"rhypot", "(1 / __builtin_hypot($0, $1))"},
    {"rnorm3d", "(1 / __builtin_hypot(__builtin_hypot($0, $1), $2))"},
    {"rnorm4d", "(1 / __builtin_hypot(__builtin_hypot($0, $1), __builtin_hypot($2, $3)))"},
    {"sad", "(abs_i64((i64)$0 - $1) + (u32)$2)"},
    {"saturate", "minnum_f32(maxnum_f32($0, 0), 1)"},
    {"scalbn", "__builtin_ldexpf($0, $1)"},
    {"signbit", "(bits_of_f32($0) >> 31)"},
    {"uhadd", "(((u64)(u32)$0 + (u32)$1) >> 1)"},
    {"uint_as_float", "f32_of_bits($0)"},
    {"umul24", "(((u32)$0 & 0xFFFFFF) * ((u32)$1 & 0xFFFFFF))"},
    {"umulhi", "((u64)(u32)$0 * (u32)$1 >> 32)"},
    {"urhadd", "(((u64)(u32)$0 + (u32)$1 + 1) >> 1)"},
    {"usad", "(abs_i64((i64)(u32)$0 - (u32)$1) + (u32)$2)"},
    {"y0", "y0($0)"},
    {"y1", "y1($0)"},
    {"yn", "yn($0, $1)"},
};

// @M is the rounding mode, and @R the function that rounds to a whole number in it.
const Names kRoundedPatterns = {
    {"add", "rounded(@M, '+', $0, $1, 0, 0)"},
    {"sub", "rounded(@M, '+', $0, -$1, 0, 0)"},
    {"mul", "rounded(@M, '*', $0, $1, 0, 0)"},
    {"div", "rounded(@M, '/', $0, $1, 0, 0)"},
    {"rcp", "rounded(@M, '/', 1, $0, 0, 0)"},
    {"fma", "rounded(@M, 'f', $0, $1, $2, 0)"},
    {"sqrt", "rounded(@M, 's', $0, 0, 0, 0)"},
    {"int2float", "rounded(@M, 'i', 0, 0, 0, $0)"},
    {"ll2float", "rounded(@M, 'i', 0, 0, 0, $0)"},
    {"uint2float", "rounded(@M, 'i', 0, 0, 0, (u32)$0)"},
    {"ull2float", "rounded(@M, 'i', 0, 0, 0, (u64)$0)"},
    {"float2int", "i32_of_f32(@R($0))"},
    {"float2ll", "i64_of_f32(@R($0))"},
    {"float2uint", "min_u64(u64_of_f32(@R($0)), 0xFFFFFFFF)"},
    {"float2ull", "u64_of_f32(@R($0))"},
};

struct Rounding {
  std::string_view suffix;
  int mode;
  const char* toWhole;
};
constexpr Rounding kRoundings[] = {{"_rn", FE_TONEAREST, "__builtin_rintf"},
                                   {"_rd", FE_DOWNWARD, "__builtin_floorf"},
                                   {"_ru", FE_UPWARD, "__builtin_ceilf"},
                                   {"_rz", FE_TOWARDZERO, "__builtin_truncf"}};

bool takeSuffix(std::string_view& name, std::string_view suffix) {
  const bool has = name.ends_with(suffix);
  if (has) name.remove_suffix(suffix.size());
  return has;
}

bool isPlainName(std::string_view name) {
  return arityOnHost(name) > 0 || kOperations.contains(name) || kPatterns.contains(name);
}

// A symbol is __hmf_, a name, perhaps a rounding mode, and a type.
std::string_view withoutType(std::string_view name) {
  if (isPlainName(name)) return name;
  for (const char* suffix : {"_fp32", "_fp16", "_i32", "_u32", "_i64", "Dh", "Db", "f"}) {
    if (takeSuffix(name, suffix)) break;
  }
  return name.starts_with("fast_") ? name.substr(5) : name;
}

Tensor byPattern(Step& step, std::string_view pattern) {
  Parts operands = step.inputs();
  for (Tensor& operand : operands) {
    if (operand->element == Element::kF64) reject("it is not supported for F64");
    operand = widen(step.out, operand);
  }
  const Element result = step.type().element;
  const std::string cast = result == Element::kI1 ? "(0 != " : format("(({})", cTypeOf(wideOf(result)));
  return convert(step.out, combine(wideOf(result), format("{}{})", cast, pattern), operands, 8), result);
}

void libdevice(Step& step) {
  const std::string symbol = step.op.text("symbol");
  std::string_view name = symbol.starts_with("__hmf_") ? withoutType(std::string_view(symbol).substr(6)) : "";
  for (const Rounding& rounding : kRoundings) {
    if (!takeSuffix(name, rounding.suffix)) continue;
    if (rounding.mode == FE_TONEAREST && isPlainName(name)) break;
    if (!kRoundedPatterns.contains(name)) reject("Foothill has no function {}", quoted(symbol));
    std::string pattern(kRoundedPatterns.at(name));
    const size_t at = pattern.find('@');
    return step.give(byPattern(
        step, pattern.replace(at, 2, pattern[at + 1] == 'M' ? format("{}", rounding.mode) : rounding.toWhole)));
  }
  if (arityOnHost(name) > 0) return step.give(onHost(step.out, name, step.inputs()));
  if (kOperations.contains(name)) return step.give(arithmetic(step.out, kOperations.at(name), step.inputs()));
  if (!kPatterns.contains(name)) reject("Foothill has no function {}", quoted(symbol));
  step.give(byPattern(step, kPatterns.at(name)));
}

}  // namespace

void addFunctionRules(Rules& rules) {
  for (const char* name :
       {"exp", "exp2", "expm1", "log", "log2", "log10", "log1p", "sin", "cos", "tan", "tanh", "erf"}) {
    rules[format("math.{}", name)] = [name](Step& step) { step.give(onHost(step.out, name, step.inputs())); };
  }
  rules["math.powf"] = [](Step& step) { step.give(onHost(step.out, "pow", step.inputs())); };
  rules["tt.extern_elementwise"] = libdevice;
  rules["tt.elementwise_inline_asm"] = [](Step& /*step*/) { reject("inline assembly is machine code for a chip"); };
}

}  // namespace foothill::triton
