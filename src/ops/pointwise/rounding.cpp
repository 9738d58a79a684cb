// Magnitudes, signs and whole parts.
#include <algorithm>
#include <cmath>

#include "ops/pointwise/operands.h"

namespace foothill::ops {
namespace {

constexpr Takes kTruncated{.any = kReals,
                           .ascend910B = kSingleOrHalf,
                           .ascend950 = kSingleOrHalf | DTypeSet{DType::kI8, DType::kU8, DType::kI32}};
constexpr Takes kRounded = takes(kReals, kFloats | kIndices);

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

void aclnnFloor(Graph& g, Input self, Output out) { g.store(floor(operand(g, takes(kReals), self, out)), out); }
void aclnnInplaceFloor(Graph& g, Output selfRef) { aclnnFloor(g, selfRef, selfRef); }

void aclnnCeil(Graph& g, Input self, Output out) { g.store(ceil(operand(g, takes(kReals, kFloats), self, out)), out); }
void aclnnInplaceCeil(Graph& g, Output selfRef) { aclnnCeil(g, selfRef, selfRef); }

void aclnnTrunc(Graph& g, Input self, Output out) { g.store(trunc(operand(g, kTruncated, self, out)), out); }
void aclnnInplaceTrunc(Graph& g, Output selfRef) { aclnnTrunc(g, selfRef, selfRef); }

void aclnnRound(Graph& g, Input self, Output out) { g.store(round(operand(g, kRounded, self, out)), out); }
void aclnnInplaceRound(Graph& g, Output selfRef) { aclnnRound(g, selfRef, selfRef); }

void aclnnRoundDecimals(Graph& g, Input self, int64_t decimals, Output out) {
  const Value x = operand(g, kRounded, self, out);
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

void aclnnFrac(Graph& g, Input input, Output out) {
  const Value x = operand(g, takes(kCoreArithmetic, kCoreArithmetic - DTypeSet{DType::kF64}), input, out);
  g.store(x - trunc(x), out);
}
void aclnnInplaceFrac(Graph& g, Output inputRef) { aclnnFrac(g, inputRef, inputRef); }

void aclnnSign(Graph& g, Input self, Output result) {
  constexpr Takes kSigned = takes(kCore, kCore - DTypeSet{DType::kI8, DType::kU8, DType::kI16});
  g.store(sign(operand(g, kSigned, self, result)), result);
}

void aclnnSignbit(Graph& g, Input self, Output out) {
  g.store(signBit(testedOperand(g, takes(kReals), self, out)), out);
}

}  // namespace foothill::ops
