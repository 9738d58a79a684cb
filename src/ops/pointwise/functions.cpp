// Functions of one argument.
#include <algorithm>
#include <limits>
#include <numbers>

#include "ops/pointwise/operands.h"

namespace foothill::ops {
namespace {

constexpr DTypeSet kFewIntegers{DType::kBool, DType::kI64};
constexpr Rules kOfReals{kFunction, {rule::dtypes("@inputs", kCoreReals), kInexactOut}};
constexpr Rules kOfComplex{kFunction, {rule::dtypes("@inputs", kCore), kInexactOut, kCastableOut}};
constexpr Rules kErrorFunction{
    kFunction, {rule::dtypes("@inputs", {.any = kCoreReals, .chips = kFloats | kFewIntegers}), kInexactOut}};
constexpr Rules kGammaFunction{
    kFunction, {rule::dtypes("@inputs", {.any = kCoreReals, .chips = kFloats - DTypeSet{DType::kBF16}}), kInexactOut}};

Value normalizedSinc(Value x) {
  const Value angle = wide(x) * std::numbers::pi;
  return where(equal(angle, 0), 1, sin(angle) / angle);
}

}  // namespace

extern constexpr Rules aclnnExpRules{
    kFunction, {rule::dtypes("@inputs", {.any = kCore, .chips = kInexact | kFewIntegers}), kInexactOut, kCastableOut}};
void aclnnExp(Graph& g, Input self, Output out) { g.store(exp(floatingOperand(g, self, out)), out); }
void aclnnInplaceExp(Graph& g, Output selfRef) { aclnnExp(g, selfRef, selfRef); }

extern constexpr Rules aclnnExp2Rules = kOfReals;
void aclnnExp2(Graph& g, Input self, Output out) { g.store(exp2(floatingOperand(g, self, out)), out); }
void aclnnInplaceExp2(Graph& g, Output selfRef) { aclnnExp2(g, selfRef, selfRef); }

extern constexpr Rules aclnnExpm1Rules{
    kFunction, {rule::dtypes("@inputs", {.any = kCoreReals, .chips = kSingleOrHalf | kFewIntegers}), kInexactOut}};
void aclnnExpm1(Graph& g, Input self, Output out) { g.store(expm1(floatingOperand(g, self, out)), out); }
void aclnnInplaceExpm1(Graph& g, Output selfRef) { aclnnExpm1(g, selfRef, selfRef); }

extern constexpr Rules aclnnLogRules = kOfComplex;
void aclnnLog(Graph& g, Input self, Output out) { g.store(log(floatingOperand(g, self, out)), out); }
void aclnnInplaceLog(Graph& g, Output selfRef) { aclnnLog(g, selfRef, selfRef); }

extern constexpr Rules aclnnLog2Rules = kOfComplex;
void aclnnLog2(Graph& g, Input self, Output out) { g.store(log2(floatingOperand(g, self, out)), out); }
void aclnnInplaceLog2(Graph& g, Output selfRef) { aclnnLog2(g, selfRef, selfRef); }

extern constexpr Rules aclnnLog10Rules = kOfComplex;
void aclnnLog10(Graph& g, Input self, Output out) { g.store(log10(floatingOperand(g, self, out)), out); }
void aclnnInplaceLog10(Graph& g, Output selfRef) { aclnnLog10(g, selfRef, selfRef); }

extern constexpr Rules aclnnLog1pRules = kOfReals;
void aclnnLog1p(Graph& g, Input self, Output out) { g.store(log1p(floatingOperand(g, self, out)), out); }
void aclnnInplaceLog1p(Graph& g, Output selfRef) { aclnnLog1p(g, selfRef, selfRef); }

extern constexpr Rules aclnnSinRules = kOfComplex;
void aclnnSin(Graph& g, Input self, Output out) { g.store(sin(floatingOperand(g, self, out)), out); }
void aclnnInplaceSin(Graph& g, Output selfRef) { aclnnSin(g, selfRef, selfRef); }

extern constexpr Rules aclnnCosRules = kOfComplex;
void aclnnCos(Graph& g, Input input, Output out) { g.store(cos(floatingOperand(g, input, out)), out); }
void aclnnInplaceCos(Graph& g, Output inputRef) { aclnnCos(g, inputRef, inputRef); }

extern constexpr Rules aclnnTanRules = kOfComplex;
void aclnnTan(Graph& g, Input self, Output out) { g.store(tan(floatingOperand(g, self, out)), out); }
void aclnnInplaceTan(Graph& g, Output selfRef) { aclnnTan(g, selfRef, selfRef); }

extern constexpr Rules aclnnAsinRules = kOfReals;
void aclnnAsin(Graph& g, Input self, Output out) { g.store(asin(floatingOperand(g, self, out)), out); }
void aclnnInplaceAsin(Graph& g, Output selfRef) { aclnnAsin(g, selfRef, selfRef); }

extern constexpr Rules aclnnAcosRules = kOfReals;
void aclnnAcos(Graph& g, Input input, Output out) { g.store(acos(floatingOperand(g, input, out)), out); }
void aclnnInplaceAcos(Graph& g, Output inputRef) { aclnnAcos(g, inputRef, inputRef); }

extern constexpr Rules aclnnAtanRules = kOfReals;
void aclnnAtan(Graph& g, Input input, Output out) { g.store(atan(floatingOperand(g, input, out)), out); }
void aclnnInplaceAtan(Graph& g, Output inputRef) { aclnnAtan(g, inputRef, inputRef); }

extern constexpr Rules aclnnSinhRules = kOfComplex;
void aclnnSinh(Graph& g, Input self, Output out) { g.store(sinh(floatingOperand(g, self, out)), out); }
void aclnnInplaceSinh(Graph& g, Output selfRef) { aclnnSinh(g, selfRef, selfRef); }

extern constexpr Rules aclnnCoshRules = kOfComplex;
void aclnnCosh(Graph& g, Input self, Output out) { g.store(cosh(floatingOperand(g, self, out)), out); }
void aclnnInplaceCosh(Graph& g, Output selfRef) { aclnnCosh(g, selfRef, selfRef); }

extern constexpr Rules aclnnTanhRules{
    kFunction, {rule::dtypes("@inputs", {.any = kCore, .chips = kCoreReals - kDouble}), kInexactOut, kCastableOut}};
void aclnnTanh(Graph& g, Input self, Output out) { g.store(tanh(floatingOperand(g, self, out)), out); }
void aclnnInplaceTanh(Graph& g, Output selfRef) { aclnnTanh(g, selfRef, selfRef); }

extern constexpr Rules aclnnAsinhRules = kOfComplex;
void aclnnAsinh(Graph& g, Input input, Output out) { g.store(asinh(floatingOperand(g, input, out)), out); }
void aclnnInplaceAsinh(Graph& g, Output inputRef) { aclnnAsinh(g, inputRef, inputRef); }

extern constexpr Rules aclnnAcoshRules = kOfComplex;
void aclnnAcosh(Graph& g, Input self, Output out) { g.store(acosh(floatingOperand(g, self, out)), out); }
void aclnnInplaceAcosh(Graph& g, Output selfRef) { aclnnAcosh(g, selfRef, selfRef); }

extern constexpr Rules aclnnAtanhRules = kOfComplex;
void aclnnAtanh(Graph& g, Input input, Output out) { g.store(atanh(floatingOperand(g, input, out)), out); }
void aclnnInplaceAtanh(Graph& g, Output inputRef) { aclnnAtanh(g, inputRef, inputRef); }

extern constexpr Rules aclnnSigmoidRules = kOfComplex;
void aclnnSigmoid(Graph& g, Input self, Output out) { g.store(sigmoid(floatingOperand(g, self, out)), out); }
void aclnnInplaceSigmoid(Graph& g, Output selfRef) { aclnnSigmoid(g, selfRef, selfRef); }

extern constexpr Rules aclnnErfRules = kErrorFunction;
void aclnnErf(Graph& g, Input self, Output out) { g.store(erf(floatingOperand(g, self, out)), out); }
void aclnnInplaceErf(Graph& g, Output selfRef) { aclnnErf(g, selfRef, selfRef); }

extern constexpr Rules aclnnErfcRules = kErrorFunction;
void aclnnErfc(Graph& g, Input self, Output out) { g.store(erfc(floatingOperand(g, self, out)), out); }
void aclnnInplaceErfc(Graph& g, Output selfRef) { aclnnErfc(g, selfRef, selfRef); }

extern constexpr Rules aclnnErfinvRules{kFunction, {rule::dtypes("@inputs", kRealsButDoubleOnChips), kInexactOut}};
void aclnnErfinv(Graph& g, Input self, Output out) { g.store(erfinv(floatingOperand(g, self, out)), out); }
void aclnnInplaceErfinv(Graph& g, Output selfRef) { aclnnErfinv(g, selfRef, selfRef); }

extern constexpr Rules aclnnLgammaRules = kGammaFunction;
void aclnnLgamma(Graph& g, Input self, Output out) { g.store(lgamma(floatingOperand(g, self, out)), out); }

extern constexpr Rules aclnnDigammaRules = kGammaFunction;
void aclnnDigamma(Graph& g, Input self, Output out) { g.store(digamma(floatingOperand(g, self, out)), out); }

extern constexpr Rules aclnnSqrtRules{kExact, {rule::like(kOfComplex)}};
void aclnnSqrt(Graph& g, Input self, Output out) {
  const Value x = testedOperand(g, self, out);
  const DType ofIntegers = x.dtype() == DType::kI64 ? DType::kF64 : DType::kF32;
  g.store(sqrt(kInexact.contains(x.dtype()) ? x : cast(x, ofIntegers)), out);
}
void aclnnInplaceSqrt(Graph& g, Output selfRef) { aclnnSqrt(g, selfRef, selfRef); }

extern constexpr Rules aclnnRsqrtRules{kExact, {rule::like(kOfComplex)}};
void aclnnRsqrt(Graph& g, Input self, Output out) { g.store(rsqrt(floatingOperand(g, self, out)), out); }
void aclnnInplaceRsqrt(Graph& g, Output selfRef) { aclnnRsqrt(g, selfRef, selfRef); }

extern constexpr Rules aclnnSincRules = kOfReals;
void aclnnSinc(Graph& g, Input self, Output out) { g.store(normalizedSinc(floatingOperand(g, self, out)), out); }
void aclnnInplaceSinc(Graph& g, Output selfRef) { aclnnSinc(g, selfRef, selfRef); }

extern constexpr Rules aclnnReciprocalRules{kExact, {rule::like(kOfComplex)}};
void aclnnReciprocal(Graph& g, Input self, Output out) { g.store(1 / floatingOperand(g, self, out), out); }
void aclnnInplaceReciprocal(Graph& g, Output selfRef) { aclnnReciprocal(g, selfRef, selfRef); }

extern constexpr Rules aclnnLogitRules{
    kFunction, {rule::dtypes("@inputs", {.any = kCoreReals, .chips = kSingleOrHalf}), kInexactOut}};
// A negative eps limits nothing.
void aclnnLogit(Graph& g, Input input, double eps, Output out) {
  const Value x = wide(floatingOperand(g, input, out));
  const Value p = eps < 0 ? x : where(x < eps, eps, minimum(x, 1 - eps));
  g.store(log(p / (1 - p)), out);
}

extern constexpr Rules aclnnLogitGradRules{kExact, {rule::like(kActivation)}};
void aclnnLogitGrad(Graph& g, Input x, Input dy, double eps, Output out) {
  const auto [p, grad] = floatingOperands(g, x, dy, out);
  const double margin = std::max(eps, 0.0);
  const double outside = eps < 0 ? std::numeric_limits<double>::quiet_NaN() : 0;
  g.store(where((p < margin) | (p > 1 - margin), outside, grad / (p * (1 - p))), out);
}

}  // namespace foothill::ops
