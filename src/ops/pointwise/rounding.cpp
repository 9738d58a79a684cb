// Magnitudes, signs and whole parts.
#include <algorithm>
#include <cmath>

#include "ops/pointwise/operands.h"

namespace foothill::ops {
namespace {

constexpr ChipDTypes kTruncated{.any = kReals,
                                .ascend910B = kSingleOrHalf,
                                .ascend950 = kSingleOrHalf | DTypeSet{DType::kI8, DType::kU8, DType::kI32}};
constexpr ChipDTypes kRoundedUp{.any = kReals, .chips = kFloats};
constexpr ChipDTypes kRoundedToEven{.any = kReals, .chips = kFloats | kIndices};
constexpr Rules kRounded{kExact, {rule::dtypes("@inputs", kRoundedToEven), outFor(kRoundedToEven), kCastableOut}};

// To a multiple of 10^zeros, with ties to even. It stays in integers, since F64 does not hold them all.
Value roundedInteger(Value x, int64_t zeros) {
  constexpr int kMostZeros = 19;
  if (zeros > kMostZeros) return x * 0;
  int64_t half = 5;
  for (int zero = 1; zero < zeros; ++zero) half *= 10;
  // Halved, a U64 fits I64, which divides.
  const Value below = cast(floorDivide(cast(x >> 1, DType::kI64), half), DType::kU64);
  const Value rest = cast(x, DType::kU64) - below * half * 2;
  return cast((below + cast(rest + (below & 1) > half, DType::kU64)) * half * 2,
              x.dtype() == DType::kU64 ? DType::kU64 : DType::kI64);
}

}  // namespace

extern constexpr Rules aclnnFloorRules{kExact, {rule::dtypes("@inputs", kReals), kAnyOut, kCastableOut}};
void aclnnFloor(Graph& g, Input self, Output out) { g.store(floor(operand(g, self, out)), out); }
void aclnnInplaceFloor(Graph& g, Output selfRef) { aclnnFloor(g, selfRef, selfRef); }

extern constexpr Rules aclnnCeilRules{kExact, {rule::dtypes("@inputs", kRoundedUp), outFor(kRoundedUp), kCastableOut}};
void aclnnCeil(Graph& g, Input self, Output out) { g.store(ceil(operand(g, self, out)), out); }
void aclnnInplaceCeil(Graph& g, Output selfRef) { aclnnCeil(g, selfRef, selfRef); }

extern constexpr Rules aclnnTruncRules{kExact, {rule::dtypes("@inputs", kTruncated), outFor(kTruncated), kCastableOut}};
void aclnnTrunc(Graph& g, Input self, Output out) { g.store(trunc(operand(g, self, out)), out); }
void aclnnInplaceTrunc(Graph& g, Output selfRef) { aclnnTrunc(g, selfRef, selfRef); }

extern constexpr Rules aclnnRoundRules = kRounded;
void aclnnRound(Graph& g, Input self, Output out) { g.store(round(operand(g, self, out)), out); }
void aclnnInplaceRound(Graph& g, Output selfRef) { aclnnRound(g, selfRef, selfRef); }

extern constexpr Rules aclnnRoundDecimalsRules = kRounded;
void aclnnRoundDecimals(Graph& g, Input self, int64_t decimals, Output out) {
  const Value x = operand(g, self, out);
  if (decimals == 0 || (decimals > 0 && !isFloating(x.dtype()))) return g.store(round(x), out);
  if (x.dtype() == DType::kBool) return g.store(x * 0, out);
  if (!isFloating(x.dtype())) return g.store(roundedInteger(x, -std::max(decimals, -INT64_MAX)), out);
  const Value y = wide(x);
  const double scale = std::pow(10.0, std::fabs(static_cast<double>(decimals)));
  // A scale or a product that overflows must not make NaN of a number.
  if (decimals > 0) {
    const Value scaled = y * scale;
    return g.store(where(isFinite(scaled), round(scaled) / scale, y), out);
  }
  const Value whole = round(y / scale);
  g.store(where(isInfinite(y), y, where(equal(whole, 0), whole, whole * scale)), out);
}
void aclnnInplaceRoundDecimals(Graph& g, Output selfRef, int64_t decimals) {
  aclnnRoundDecimals(g, selfRef, decimals, selfRef);
}

extern constexpr Rules aclnnFracRules{
    kExact,
    {rule::dtypes("@inputs", {.any = kCoreArithmetic, .chips = kCoreArithmetic - kDouble}), kNoBoolOut, kCastableOut}};
void aclnnFrac(Graph& g, Input input, Output out) {
  const Value x = operand(g, input, out);
  g.store(x - trunc(x), out);
}
void aclnnInplaceFrac(Graph& g, Output inputRef) { aclnnFrac(g, inputRef, inputRef); }

extern constexpr Rules aclnnNegRules{
    kExact, {rule::dtypes("@inputs", kInexact | kIndices | DTypeSet{DType::kI8}), kNoBoolOut, kCastableOut}};
void aclnnNeg(Graph& g, Input self, Output out) { g.store(-testedOperand(g, self, out), out); }
void aclnnInplaceNeg(Graph& g, Output selfRef) { aclnnNeg(g, selfRef, selfRef); }

extern constexpr Rules aclnnSignRules{
    kExact,
    {rule::dtypes("@inputs", {.any = kCore, .chips = kCore - DTypeSet{DType::kI8, DType::kU8, DType::kI16}}), kAnyOut,
     kCastableOut}};
void aclnnSign(Graph& g, Input self, Output result) { g.store(sign(operand(g, self, result)), result); }

extern constexpr Rules aclnnSignbitRules{kExact, {rule::dtypes("@inputs", kReals), kAnyOut}};
void aclnnSignbit(Graph& g, Input self, Output out) { g.store(signBit(testedOperand(g, self, out)), out); }

}  // namespace foothill::ops
