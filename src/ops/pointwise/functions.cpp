// Functions of one argument.
#include <algorithm>
#include <limits>
#include <numbers>

#include "ops/pointwise/operands.h"

namespace foothill::ops {
namespace {

constexpr Takes kRealArguments = takes(kCoreReals);
constexpr Takes kComplexArguments = takes(kCore);
constexpr DTypeSet kFewIntegers{DType::kBool, DType::kI64};
constexpr Takes kExpArguments = takes(kCore, kFloats | kComplex | kFewIntegers);
constexpr Takes kExpm1Arguments = takes(kCoreReals, kSingleOrHalf | kFewIntegers);
constexpr Takes kErfArguments = takes(kCoreReals, kFloats | kFewIntegers);
constexpr Takes kErfinvArguments = takes(kCoreReals, kCoreReals - DTypeSet{DType::kF64});
constexpr Takes kTanhArguments = takes(kCore, kCoreReals - DTypeSet{DType::kF64});
constexpr Takes kGammaArguments = takes(kCoreReals, kFloats - DTypeSet{DType::kBF16});

Value normalizedSinc(Value x) {
  const Value angle = wide(x) * std::numbers::pi;
  return where(equal(angle, 0), 1, sin(angle) / angle);
}

}  // namespace

void aclnnExp(Graph& g, Input self, Output out) { g.store(exp(floatingOperand(g, kExpArguments, self, out)), out); }
void aclnnInplaceExp(Graph& g, Output selfRef) { aclnnExp(g, selfRef, selfRef); }

void aclnnExp2(Graph& g, Input self, Output out) { g.store(exp2(floatingOperand(g, kRealArguments, self, out)), out); }
void aclnnInplaceExp2(Graph& g, Output selfRef) { aclnnExp2(g, selfRef, selfRef); }

void aclnnExpm1(Graph& g, Input self, Output out) {
  g.store(expm1(floatingOperand(g, kExpm1Arguments, self, out)), out);
}
void aclnnInplaceExpm1(Graph& g, Output selfRef) { aclnnExpm1(g, selfRef, selfRef); }

void aclnnLog(Graph& g, Input self, Output out) { g.store(log(floatingOperand(g, kComplexArguments, self, out)), out); }
void aclnnInplaceLog(Graph& g, Output selfRef) { aclnnLog(g, selfRef, selfRef); }

void aclnnLog2(Graph& g, Input self, Output out) {
  g.store(log2(floatingOperand(g, kComplexArguments, self, out)), out);
}
void aclnnInplaceLog2(Graph& g, Output selfRef) { aclnnLog2(g, selfRef, selfRef); }

void aclnnLog10(Graph& g, Input self, Output out) {
  g.store(log10(floatingOperand(g, kComplexArguments, self, out)), out);
}
void aclnnInplaceLog10(Graph& g, Output selfRef) { aclnnLog10(g, selfRef, selfRef); }

void aclnnLog1p(Graph& g, Input self, Output out) {
  g.store(log1p(floatingOperand(g, kRealArguments, self, out)), out);
}
void aclnnInplaceLog1p(Graph& g, Output selfRef) { aclnnLog1p(g, selfRef, selfRef); }

void aclnnSin(Graph& g, Input self, Output out) { g.store(sin(floatingOperand(g, kComplexArguments, self, out)), out); }
void aclnnInplaceSin(Graph& g, Output selfRef) { aclnnSin(g, selfRef, selfRef); }

void aclnnCos(Graph& g, Input input, Output out) {
  g.store(cos(floatingOperand(g, kComplexArguments, input, out)), out);
}
void aclnnInplaceCos(Graph& g, Output inputRef) { aclnnCos(g, inputRef, inputRef); }

void aclnnTan(Graph& g, Input self, Output out) { g.store(tan(floatingOperand(g, kComplexArguments, self, out)), out); }
void aclnnInplaceTan(Graph& g, Output selfRef) { aclnnTan(g, selfRef, selfRef); }

void aclnnAsin(Graph& g, Input self, Output out) { g.store(asin(floatingOperand(g, kRealArguments, self, out)), out); }
void aclnnInplaceAsin(Graph& g, Output selfRef) { aclnnAsin(g, selfRef, selfRef); }

void aclnnAcos(Graph& g, Input input, Output out) {
  g.store(acos(floatingOperand(g, kRealArguments, input, out)), out);
}
void aclnnInplaceAcos(Graph& g, Output inputRef) { aclnnAcos(g, inputRef, inputRef); }

void aclnnAtan(Graph& g, Input input, Output out) {
  g.store(atan(floatingOperand(g, kRealArguments, input, out)), out);
}
void aclnnInplaceAtan(Graph& g, Output inputRef) { aclnnAtan(g, inputRef, inputRef); }

void aclnnSinh(Graph& g, Input self, Output out) {
  g.store(sinh(floatingOperand(g, kComplexArguments, self, out)), out);
}
void aclnnInplaceSinh(Graph& g, Output selfRef) { aclnnSinh(g, selfRef, selfRef); }

void aclnnCosh(Graph& g, Input self, Output out) {
  g.store(cosh(floatingOperand(g, kComplexArguments, self, out)), out);
}
void aclnnInplaceCosh(Graph& g, Output selfRef) { aclnnCosh(g, selfRef, selfRef); }

void aclnnTanh(Graph& g, Input self, Output out) { g.store(tanh(floatingOperand(g, kTanhArguments, self, out)), out); }
void aclnnInplaceTanh(Graph& g, Output selfRef) { aclnnTanh(g, selfRef, selfRef); }

void aclnnAsinh(Graph& g, Input input, Output out) {
  g.store(asinh(floatingOperand(g, kComplexArguments, input, out)), out);
}
void aclnnInplaceAsinh(Graph& g, Output inputRef) { aclnnAsinh(g, inputRef, inputRef); }

void aclnnAcosh(Graph& g, Input self, Output out) {
  g.store(acosh(floatingOperand(g, kComplexArguments, self, out)), out);
}
void aclnnInplaceAcosh(Graph& g, Output selfRef) { aclnnAcosh(g, selfRef, selfRef); }

void aclnnAtanh(Graph& g, Input input, Output out) {
  g.store(atanh(floatingOperand(g, kComplexArguments, input, out)), out);
}
void aclnnInplaceAtanh(Graph& g, Output inputRef) { aclnnAtanh(g, inputRef, inputRef); }

void aclnnSigmoid(Graph& g, Input self, Output out) {
  g.store(sigmoid(floatingOperand(g, kComplexArguments, self, out)), out);
}
void aclnnInplaceSigmoid(Graph& g, Output selfRef) { aclnnSigmoid(g, selfRef, selfRef); }

void aclnnErf(Graph& g, Input self, Output out) { g.store(erf(floatingOperand(g, kErfArguments, self, out)), out); }
void aclnnInplaceErf(Graph& g, Output selfRef) { aclnnErf(g, selfRef, selfRef); }

void aclnnErfc(Graph& g, Input self, Output out) { g.store(erfc(floatingOperand(g, kErfArguments, self, out)), out); }
void aclnnInplaceErfc(Graph& g, Output selfRef) { aclnnErfc(g, selfRef, selfRef); }

void aclnnErfinv(Graph& g, Input self, Output out) {
  g.store(erfinv(floatingOperand(g, kErfinvArguments, self, out)), out);
}
void aclnnInplaceErfinv(Graph& g, Output selfRef) { aclnnErfinv(g, selfRef, selfRef); }

void aclnnLgamma(Graph& g, Input self, Output out) {
  g.store(lgamma(floatingOperand(g, kGammaArguments, self, out)), out);
}

void aclnnDigamma(Graph& g, Input self, Output out) {
  g.store(digamma(floatingOperand(g, kGammaArguments, self, out)), out);
}

void aclnnRsqrt(Graph& g, Input self, Output out) {
  g.store(rsqrt(floatingOperand(g, kComplexArguments, self, out)), out);
}
void aclnnInplaceRsqrt(Graph& g, Output selfRef) { aclnnRsqrt(g, selfRef, selfRef); }

void aclnnSinc(Graph& g, Input self, Output out) {
  g.store(normalizedSinc(floatingOperand(g, kRealArguments, self, out)), out);
}
void aclnnInplaceSinc(Graph& g, Output selfRef) { aclnnSinc(g, selfRef, selfRef); }

void aclnnReciprocal(Graph& g, Input self, Output out) {
  g.store(1 / floatingOperand(g, kComplexArguments, self, out), out);
}
void aclnnInplaceReciprocal(Graph& g, Output selfRef) { aclnnReciprocal(g, selfRef, selfRef); }

// A negative eps limits nothing.
void aclnnLogit(Graph& g, Input input, double eps, Output out) {
  const Value x = wide(floatingOperand(g, takes(kCoreReals, kSingleOrHalf), input, out));
  const Value p = eps < 0 ? x : where(x < eps, eps, minimum(x, 1 - eps));
  g.store(log(p / (1 - p)), out);
}

void aclnnLogitGrad(Graph& g, Input x, Input dy, double eps, Output out) {
  const auto [p, grad] = floatingOperands(g, kActivated, x, dy, out);
  const double margin = std::max(eps, 0.0);
  const double outside = eps < 0 ? std::numeric_limits<double>::quiet_NaN() : 0;
  g.store(where((p < margin) | (p > 1 - margin), outside, grad / (p * (1 - p))), out);
}

}  // namespace foothill::ops
