// Smooth activations, and their gradients.
#include "ops/pointwise/activations.h"

#include <numbers>

#include "math/gates.h"
#include "ops/pointwise/operands.h"

namespace foothill::ops {
namespace {

constexpr double kSeluAlpha = 1.6732632423543772;
constexpr double kSeluScale = 1.0507009873554805;
constexpr DTypeSet kSeluIntegers{DType::kI8, DType::kI32};
constexpr Rules kSeluRules{
    kFunction,
    {rule::dtypes("@inputs", {.any = kFloats | kSeluIntegers, .chips = kSingleOrHalf | kSeluIntegers}), kNoBoolOut,
     kCastableOut}};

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
  const auto [grad, x] = floatingOperands(g, gradOutput, self, gradInput);
  g.store(grad * siluSlope(beta == 1 ? x : x * beta), gradInput);
}

void storeGeluGradient(Graph& g, Input gradOutput, Input self, GeluForm form, Output gradInput) {
  const auto [grad, x] = floatingOperands(g, gradOutput, self, gradInput);
  g.store(grad * geluSlope(x, form), gradInput);
}

// torch_npu passes an empty buffer.
bool holdsLogSigmoidTerms(OptionalInput buffer, Input self) {
  if (!buffer || buffer.empty()) return false;
  require::sameShape(buffer, self);
  return true;
}

}  // namespace

GeluForm geluFormOf(OptionalText approximate) {
  return approximate != nullptr && std::string_view(approximate) == "tanh" ? GeluForm::kTanh : GeluForm::kErf;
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

extern constexpr Rules aclnnGeluRules = kActivation;
void aclnnGelu(Graph& g, Input self, Output out) { g.store(geluTanh(operand(g, self, out)), out); }

extern constexpr Rules aclnnGeluV2Rules{kFunction, {rule::like(kActivation), kGeluFormNumbers}};
void aclnnGeluV2(Graph& g, Input x, int64_t approximate, Output y) {
  g.store(geluIn(geluFormOf(approximate), operand(g, x, y)), y);
}

extern constexpr Rules aclnnGeluBackwardRules = kActivation;
void aclnnGeluBackward(Graph& g, Input gradOutput, Input self, Output gradInput) {
  storeGeluGradient(g, gradOutput, self, GeluForm::kTanh, gradInput);
}

extern constexpr Rules aclnnGeluBackwardV2Rules{kFunction, {rule::like(kActivation), kGeluFormWords}};
void aclnnGeluBackwardV2(Graph& g, Input gradOutput, Input self, Text approximate, Output gradInput) {
  if (*approximate == 0) refuse("approximate is empty, but must be none or tanh");
  storeGeluGradient(g, gradOutput, self, geluFormOf(approximate), gradInput);
}

extern constexpr Rules aclnnSiluRules = kActivation;
void aclnnSilu(Graph& g, Input self, Output out) { g.store(silu(operand(g, self, out)), out); }

extern constexpr Rules aclnnSiluBackwardRules = kActivation;
void aclnnSiluBackward(Graph& g, Input gradOutput, Input self, Output gradInput) {
  storeSwishGradient(g, gradOutput, self, 1, gradInput);
}

extern constexpr Rules aclnnSwishRules = kActivation;
void aclnnSwish(Graph& g, Input self, OptionalScalar betaOptional, Output out) {
  g.store(swishAt(operand(g, self, out), betaOptional ? betaOptional.real() : 1), out);
}

extern constexpr Rules aclnnSwishBackwardRules = kActivation;
void aclnnSwishBackward(Graph& g, Input gradOutput, Input self, OptionalScalar betaOptional, Output gradInput) {
  storeSwishGradient(g, gradOutput, self, betaOptional ? betaOptional.real() : 1, gradInput);
}

extern constexpr Rules aclnnFastGeluRules = kActivation;
void aclnnFastGelu(Graph& g, Input self, Output out) { g.store(swishAt(operand(g, self, out), kFastGeluSlope), out); }

extern constexpr Rules aclnnFastGeluBackwardRules = kActivation;
void aclnnFastGeluBackward(Graph& g, Input gradOutput, Input self, Output gradInput) {
  storeSwishGradient(g, gradOutput, self, kFastGeluSlope, gradInput);
}

extern constexpr Rules aclnnSigmoidBackwardRules{kExact,
                                                 {rule::dtypes("@inputs", kInexact), kInexactOut, kCastableOut}};
void aclnnSigmoidBackward(Graph& g, Input gradOutput, Input output, Output gradInput) {
  const auto [grad, y] = floatingOperands(g, gradOutput, output, gradInput);
  g.store(grad * conjugate((1 - y) * y), gradInput);
}

extern constexpr Rules aclnnTanhBackwardRules{
    kExact, {rule::dtypes("@inputs", {.any = kInexact, .chips = kFloats}), kInexactOut, kCastableOut}};
void aclnnTanhBackward(Graph& g, Input gradOutput, Input output, Output gradInput) {
  const auto [grad, y] = floatingOperands(g, gradOutput, output, gradInput);
  g.store(grad * conjugate(1 - square(y)), gradInput);
}

extern constexpr Rules aclnnLogSigmoidRules = kActivation;
void aclnnLogSigmoid(Graph& g, Input self, Output out) { g.store(logSigmoid(operand(g, self, out)), out); }

extern constexpr Rules aclnnLogSigmoidForwardRules = kActivation;
void aclnnLogSigmoidForward(Graph& g, Input self, Output out, OptionalOutput buffer) {
  aclnnLogSigmoid(g, self, out);
  if (holdsLogSigmoidTerms(buffer, self)) g.store(exp(-abs(g.loadWide(self))), buffer);
}

extern constexpr Rules aclnnLogSigmoidBackwardRules = kActivation;
void aclnnLogSigmoidBackward(Graph& g, Input gradOutput, Input self, OptionalInput buffer, Output gradInput) {
  const auto [grad, x] = floatingOperands(g, gradOutput, self, gradInput);
  // Its terms follow from self, with more digits than it may hold.
  holdsLogSigmoidTerms(buffer, self);
  g.store(grad * sigmoid(-x), gradInput);
}

extern constexpr Rules aclnnSoftplusRules = kActivation;
void aclnnSoftplus(Graph& g, Input self, ScalarInput beta, ScalarInput threshold, Output out) {
  const Value x = wide(operand(g, self, out));
  const Value scaled = x * beta.real();
  g.store(where(scaled > threshold.real(), x, softplus(scaled) / beta.real()), out);
}

extern constexpr Rules aclnnSoftplusBackwardRules{kFunction,
                                                  {rule::dtypes("@inputs", kCoreReals), kRealScalars, kInexactOut}};
void aclnnSoftplusBackward(Graph& g, Input gradOutput, Input self, ScalarInput beta, ScalarInput threshold,
                           Output gradInput) {
  const auto [grad, x] = floatingOperands(g, gradOutput, self, gradInput);
  const Value scaled = x * beta.real();
  g.store(where(scaled > threshold.real(), grad, grad * sigmoid(scaled)), gradInput);
}

extern constexpr Rules aclnnMishRules = kActivation;
void aclnnMish(Graph& g, Input self, Output out) {
  const Value x = wide(operand(g, self, out));
  g.store(x * tanh(softplus(x)), out);
}
void aclnnInplaceMish(Graph& g, Output selfRef) { aclnnMish(g, selfRef, selfRef); }

extern constexpr Rules aclnnMishBackwardRules = kActivation;
void aclnnMishBackward(Graph& g, Input gradOutput, Input self, Output gradInput) {
  const auto [grad, x] = floatingOperands(g, gradOutput, self, gradInput);
  const Value gate = tanh(softplus(x));
  g.store(grad * (gate + x * sigmoid(x) * (1 - square(gate))), gradInput);
}

extern constexpr Rules aclnnEluRules{kFunction, {rule::dtypes("@inputs", kFloats), kRealScalars, kInexactOut}};
void aclnnElu(Graph& g, Input self, ScalarInput alpha, ScalarInput scale, ScalarInput inputScale, Output out) {
  const EluCurve curve{alpha.real(), scale.real(), inputScale.real()};
  g.store(curve.at(operand(g, self, out)), out);
}
void aclnnInplaceElu(Graph& g, Output selfRef, ScalarInput alpha, ScalarInput scale, ScalarInput inputScale) {
  aclnnElu(g, selfRef, alpha, scale, inputScale, selfRef);
}

extern constexpr Rules aclnnEluBackwardRules = kActivation;
void aclnnEluBackward(Graph& g, Input gradOutput, ScalarInput alpha, ScalarInput scale, ScalarInput inputScale,
                      bool isResult, Input selfOrResult, Output gradInput) {
  const EluCurve curve{alpha.real(), scale.real(), inputScale.real()};
  if (isResult && curve.alpha < 0) refuse("alpha is {}, but must be 0 or more if isResult is true", curve.alpha);
  const auto [grad, x] = operands(g, gradOutput, selfOrResult, gradInput);
  g.store(curve.gradient(grad, x, isResult), gradInput);
}

extern constexpr Rules aclnnCeluRules = kActivation;
void aclnnCelu(Graph& g, Input self, ScalarInput alpha, Output out) {
  if (alpha.real() == 0) refuse("alpha is 0, but must not be, since it divides self");
  g.store(EluCurve{alpha.real(), 1, 1 / alpha.real()}.at(operand(g, self, out)), out);
}
void aclnnInplaceCelu(Graph& g, Output selfRef, ScalarInput alpha) { aclnnCelu(g, selfRef, alpha, selfRef); }

extern constexpr Rules aclnnSeluRules = kSeluRules;
void aclnnSelu(Graph& g, Input self, Output out) { g.store(kSelu.at(operand(g, self, out)), out); }
void aclnnInplaceSelu(Graph& g, Output selfRef) { aclnnSelu(g, selfRef, selfRef); }

extern constexpr Rules aclnnSeluBackwardRules = kSeluRules;
void aclnnSeluBackward(Graph& g, Input gradOutput, Input result, Output gradInput) {
  const auto [grad, y] = operands(g, gradOutput, result, gradInput);
  g.store(kSelu.gradient(grad, y, true), gradInput);
}

}  // namespace foothill::ops
