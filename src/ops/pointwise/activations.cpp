// Smooth activations, and their gradients.
#include "ops/pointwise/activations.h"

#include <numbers>

#include "ops/pointwise/operands.h"

namespace foothill::ops {
namespace {

constexpr double kFastGeluSlope = 1.702;
constexpr double kSeluAlpha = 1.6732632423543772;
constexpr double kSeluScale = 1.0507009873554805;
constexpr DTypeSet kSeluIntegers{DType::kI8, DType::kI32};
constexpr Takes kSeluTypes = takes(kFloats | kSeluIntegers, kSingleOrHalf | kSeluIntegers);

struct EluCurve {
  double alpha;
  double scale;
  double inputScale;

  static Value asFloating(Value x) { return cast(x, promote(x.dtype(), DType::kF32)); }

  Value at(Value input) const {
    const Value x = asFloating(input);
    return where(x > 0, x * scale, expm1(x * inputScale) * (alpha * scale));
  }

  Value gradient(Value grad, Value inputOrResult, bool isResult) const {
    const Value x = asFloating(inputOrResult);
    const Value below = isResult ? x + alpha * scale : exp(x * inputScale) * (alpha * scale);
    return asFloating(grad) * where(x <= 0, below * inputScale, scale);
  }
};
constexpr EluCurve kSelu{kSeluAlpha, kSeluScale, 1};

// x * sigmoid(beta * x)
Value swishAt(Value x, double beta) { return beta == 1 ? silu(x) : wide(x) * sigmoid(wide(x) * beta); }

void storeSwishGradient(Graph& g, Input gradOutput, Input self, double beta, Output gradInput) {
  const auto [grad, x] = floatingOperands(g, kActivated, gradOutput, self, gradInput);
  g.store(grad * siluSlope(beta == 1 ? x : x * beta), gradInput);
}

void storeGeluGradient(Graph& g, Input gradOutput, Input self, GeluForm form, Output gradInput) {
  const auto [grad, x] = floatingOperands(g, kActivated, gradOutput, self, gradInput);
  g.store(grad * geluSlope(x, form), gradInput);
}

// torch_npu passes an empty buffer.
bool holdsLogSigmoidTerms(OptionalInput buffer, Input self) {
  if (!buffer || buffer.empty()) return false;
  require::dtypeIn(kFloats, buffer);
  require::sameShape(buffer, self);
  return true;
}

}  // namespace

GeluForm geluFormOf(int64_t approximate) {
  require::within("approximate", approximate, 0, 1);
  return static_cast<GeluForm>(approximate);
}

GeluForm geluFormOf(const char* name, std::string_view approximate) {
  if (approximate == "none") return GeluForm::kErf;
  if (approximate != "tanh") refuse("{} is \"{}\", but must be \"none\" or \"tanh\"", name, approximate);
  return GeluForm::kTanh;
}

Value geluSlope(Value x, GeluForm form) {
  const Value squared = square(x);
  if (form == GeluForm::kErf) {
    return normalCdf(x) + x * exp(-0.5 * squared) * (std::numbers::inv_sqrtpi / std::numbers::sqrt2);
  }
  const Value argument = x * (kGeluLinear + kGeluCubic * squared);
  const Value gate = sigmoid(argument);
  return gate + gate * sigmoid(-argument) * x * (kGeluLinear + 3 * kGeluCubic * squared);
}

Value siluSlope(Value x) {
  const Value gate = sigmoid(x);
  return gate * (1 + x * (1 - gate));
}

void aclnnGelu(Graph& g, Input self, Output out) { g.store(geluTanh(operand(g, kActivated, self, out)), out); }

void aclnnGeluV2(Graph& g, Input x, int64_t approximate, Output y) {
  g.store(geluIn(geluFormOf(approximate), operand(g, kActivated, x, y)), y);
}

void aclnnGeluBackward(Graph& g, Input gradOutput, Input self, Output gradInput) {
  storeGeluGradient(g, gradOutput, self, GeluForm::kTanh, gradInput);
}

void aclnnGeluBackwardV2(Graph& g, Input gradOutput, Input self, Text approximate, Output gradInput) {
  storeGeluGradient(g, gradOutput, self, geluFormOf("approximate", approximate), gradInput);
}

void aclnnSilu(Graph& g, Input self, Output out) { g.store(silu(operand(g, kActivated, self, out)), out); }

void aclnnSiluBackward(Graph& g, Input gradOutput, Input self, Output gradInput) {
  storeSwishGradient(g, gradOutput, self, 1, gradInput);
}

void aclnnSwish(Graph& g, Input self, OptionalScalar betaOptional, Output out) {
  g.store(swishAt(operand(g, kActivated, self, out), betaOptional ? realNumber(betaOptional) : 1), out);
}

void aclnnSwishBackward(Graph& g, Input gradOutput, Input self, OptionalScalar betaOptional, Output gradInput) {
  storeSwishGradient(g, gradOutput, self, betaOptional ? realNumber(betaOptional) : 1, gradInput);
}

void aclnnFastGelu(Graph& g, Input self, Output out) {
  g.store(swishAt(operand(g, kActivated, self, out), kFastGeluSlope), out);
}

void aclnnFastGeluBackward(Graph& g, Input gradOutput, Input self, Output gradInput) {
  storeSwishGradient(g, gradOutput, self, kFastGeluSlope, gradInput);
}

void aclnnSigmoidBackward(Graph& g, Input gradOutput, Input output, Output gradInput) {
  const auto [grad, y] = floatingOperands(g, takes(kFloats | kComplex), gradOutput, output, gradInput);
  g.store(grad * conjugate((1 - y) * y), gradInput);
}

void aclnnTanhBackward(Graph& g, Input gradOutput, Input output, Output gradInput) {
  const auto [grad, y] = floatingOperands(g, takes(kFloats | kComplex, kFloats), gradOutput, output, gradInput);
  g.store(grad * conjugate(1 - square(y)), gradInput);
}

void aclnnLogSigmoid(Graph& g, Input self, Output out) { g.store(logSigmoid(operand(g, kActivated, self, out)), out); }

void aclnnLogSigmoidForward(Graph& g, Input self, Output out, OptionalOutput buffer) {
  aclnnLogSigmoid(g, self, out);
  if (holdsLogSigmoidTerms(buffer, self)) g.store(exp(-abs(g.loadWide(self))), buffer);
}

void aclnnLogSigmoidBackward(Graph& g, Input gradOutput, Input self, OptionalInput buffer, Output gradInput) {
  const auto [grad, x] = floatingOperands(g, kActivated, gradOutput, self, gradInput);
  // Its terms follow from self, with more digits than it may hold.
  holdsLogSigmoidTerms(buffer, self);
  g.store(grad * sigmoid(-x), gradInput);
}

void aclnnSoftplus(Graph& g, Input self, ScalarInput beta, ScalarInput threshold, Output out) {
  const Value x = wide(operand(g, kActivated, self, out));
  const Value scaled = x * realNumber(beta);
  g.store(where(scaled > realNumber(threshold), x, softplus(scaled) / beta.real()), out);
}

void aclnnSoftplusBackward(Graph& g, Input gradOutput, Input self, ScalarInput beta, ScalarInput threshold,
                           Output gradInput) {
  const auto [grad, x] = floatingOperands(g, takes(kCoreReals), gradOutput, self, gradInput);
  const Value scaled = x * realNumber(beta);
  g.store(where(scaled > realNumber(threshold), grad, grad * sigmoid(scaled)), gradInput);
}

void aclnnMish(Graph& g, Input self, Output out) {
  const Value x = wide(operand(g, kActivated, self, out));
  g.store(x * tanh(softplus(x)), out);
}
void aclnnInplaceMish(Graph& g, Output selfRef) { aclnnMish(g, selfRef, selfRef); }

void aclnnMishBackward(Graph& g, Input gradOutput, Input self, Output gradInput) {
  const auto [grad, x] = floatingOperands(g, kActivated, gradOutput, self, gradInput);
  const Value gate = tanh(softplus(x));
  g.store(grad * (gate + x * sigmoid(x) * (1 - square(gate))), gradInput);
}

void aclnnElu(Graph& g, Input self, ScalarInput alpha, ScalarInput scale, ScalarInput inputScale, Output out) {
  const EluCurve curve{realNumber(alpha), realNumber(scale), realNumber(inputScale)};
  g.store(curve.at(operand(g, takes(kFloats), self, out)), out);
}
void aclnnInplaceElu(Graph& g, Output selfRef, ScalarInput alpha, ScalarInput scale, ScalarInput inputScale) {
  aclnnElu(g, selfRef, alpha, scale, inputScale, selfRef);
}

void aclnnEluBackward(Graph& g, Input gradOutput, ScalarInput alpha, ScalarInput scale, ScalarInput inputScale,
                      bool isResult, Input selfOrResult, Output gradInput) {
  const EluCurve curve{realNumber(alpha), realNumber(scale), realNumber(inputScale)};
  if (isResult && curve.alpha < 0) refuse("alpha is {}, but must be 0 or more if isResult is true", curve.alpha);
  const auto [grad, x] = operands(g, kActivated, gradOutput, selfOrResult, gradInput);
  g.store(curve.gradient(grad, x, isResult), gradInput);
}

void aclnnCelu(Graph& g, Input self, ScalarInput alpha, Output out) {
  if (realNumber(alpha) == 0) refuse("alpha is 0, but must not be, since it divides self");
  g.store(EluCurve{alpha.real(), 1, 1 / alpha.real()}.at(operand(g, kActivated, self, out)), out);
}
void aclnnInplaceCelu(Graph& g, Output selfRef, ScalarInput alpha) { aclnnCelu(g, selfRef, alpha, selfRef); }

void aclnnSelu(Graph& g, Input self, Output out) { g.store(kSelu.at(operand(g, kSeluTypes, self, out)), out); }
void aclnnInplaceSelu(Graph& g, Output selfRef) { aclnnSelu(g, selfRef, selfRef); }

void aclnnSeluBackward(Graph& g, Input gradOutput, Input result, Output gradInput) {
  const auto [grad, y] = operands(g, kSeluTypes, gradOutput, result, gradInput);
  g.store(kSelu.gradient(grad, y, true), gradInput);
}

}  // namespace foothill::ops
