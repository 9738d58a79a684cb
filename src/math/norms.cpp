#include "math/norms.h"

#include <bit>
#include <cmath>

#include "ir/layout.h"
#include "math/pointwise.h"

namespace foothill {
namespace {

bool isFusable(Value x) { return kSingleOrHalf.contains(x.dtype()) && x.count() > 0; }

Value softmaxOrLog(Value x, int axis, bool logarithm) {
  const auto formula = [&] {
    const Value shifted = wide(x) - amax(wide(x), axis);
    const Value powers = exp(shifted);
    const Value total = sum(powers, axis);
    return cast(logarithm ? shifted - log(total) : powers / total, x.dtype());
  };
  if (x.rank() == 0 || !isFusable(x)) return formula();
  return composite(FOOTHILL_OP_SOFTMAX, {x}, {x.dtype(), x.shape()}, {fromEnd(axis, x.rank()), logarithm}, formula);
}

Moments momentsByFormula(Value x, Axes axes) {
  const auto terms = [&] { return cast(x, DType::kF64); };
  Value centre = mean(terms(), axes);
  // Narrower terms leave F64 digits to spare. For these, a second step recovers what the sum rounded away.
  if (x.dtype() == DType::kF64) centre = centre + where(isFinite(centre), mean(x - centre, axes), 0);
  return {centre, mean(square(terms() - centre), axes)};
}

// Along the last axis, as the composites are.
Normalised normalisedLines(Value x, Value weight, Value bias, double epsilon, bool centres) {
  const Axes last = Axes::only(x.rank() - 1);
  const auto formula = [&] {
    const DType dtype = widened(x.dtype());
    const Moments found = centres ? moments(x, last) : Moments{{}, mean(square(wide(x)), last)};
    const Value scale = 1 / sqrt(found.variance + epsilon);
    Value y = centres ? standardised(wide(x), found.mean, scale, {}) : wide(x) * scale;
    Value centre;
    // As in PyTorch, an empty line is centred on 0.
    if (centres) centre = x.extent(-1) == 0 ? sum(wide(x), last) : cast(found.mean, dtype);
    if (weight) y = y * cast(weight, y.dtype());
    if (bias) y = y + cast(bias, y.dtype());
    return std::array{cast(y, x.dtype()), cast(scale, dtype), centre};
  };
  const Shape statistics = reduced(x.shape(), last, true);
  const Result results[] = {{x.dtype(), x.shape()}, {DType::kF32, statistics}, {DType::kF32, statistics}};
  const auto [y, scale, centre] =
      !isFusable(x) ? formula()
                    : composite<3>(centres ? FOOTHILL_OP_LAYER_NORM : FOOTHILL_OP_RMS_NORM, {x, weight, bias},
                                   List<Result>(results, centres ? 3 : 2), {std::bit_cast<int64_t>(epsilon)}, formula);
  return {y, scale, centre};
}

Normalised normalised(Value x, int axisCount, Value weight, Value bias, double epsilon, bool centres) {
  const Value lines = axisCount == 0 ? unsqueeze(x, x.rank()) : flatten(x, x.rank() - axisCount);
  const auto asLine = [](Value v) { return v ? flatten(v) : v; };
  if (bias && !weight) weight = full(*x.graph, Shape{lines.extent(-1)}, 1, DType::kF32);
  const Normalised result = normalisedLines(lines, asLine(weight), asLine(bias), epsilon, centres);
  const Shape statistics = reduced(x.shape(), Axes::range(x.rank() - axisCount, x.rank()), true);
  return {reshape(result.values, x.shape()), reshape(result.reciprocalDeviation, statistics),
          centres ? reshape(result.mean, statistics) : Value()};
}

}  // namespace

Value softmax(Value x, int axis) { return softmaxOrLog(x, axis, false); }

Value logSoftmax(Value x, int axis) { return softmaxOrLog(x, axis, true); }

Value softmaxGradient(Value grad, Value y, int axis, bool logarithm) {
  const auto formula = [&] {
    const Value g = wide(grad), result = cast(y, g.dtype());
    return cast(logarithm ? g - exp(result) * sum(g, axis) : result * (g - sum(g * result, axis)), grad.dtype());
  };
  if (y.rank() == 0 || fromEnd(axis, y.rank()) != y.rank() - 1 || !isFusable(y) || grad.dtype() != y.dtype())
    return formula();
  return composite(FOOTHILL_OP_SOFTMAX_GRADIENT, {grad, y}, {y.dtype(), y.shape()}, {logarithm}, formula);
}

Value logSumExp(Value x, Axes axes) {
  const Value greatest = amax(wide(x), axes);
  const Value shift = where(isFinite(greatest), greatest, 0);
  return cast(log(sum(exp(wide(x) - shift), axes)) + shift, x.dtype());
}

Value vectorNorm(Value x, double p, Axes axes) {
  if (isComplex(x.dtype())) return vectorNorm(hypot(realPart(x), imaginaryPart(x)), p, axes);
  const Value terms = wide(x);
  const Value norm = [&] {
    // The square of a lone term could overflow for nothing.
    if (p == 1 || (p != 0 && termCount(x.shape(), axes) == 1)) return sum(abs(terms), axes);
    if (p == 2) return sqrt(sum(terms * terms, axes));
    if (p == 0) return sum(cast(notEqual(terms, 0), terms.dtype()), axes);
    if (std::isinf(p) && p < 0 && x.count() == 0) return sum(terms, axes) + HUGE_VAL;
    if (std::isinf(p)) return p > 0 ? amax(abs(terms), axes) : amin(abs(terms), axes);
    return pow(sum(pow(abs(terms), p), axes), 1 / p);
  }();
  return cast(norm, x.dtype());
}

Moments moments(Value x, Axes axes) {
  if (isComplex(x.dtype())) {
    const Moments real = moments(realPart(x), axes);
    const Moments imaginary = moments(imaginaryPart(x), axes);
    return {makeComplex(real.mean, imaginary.mean), real.variance + imaginary.variance};
  }
  if (!isFusable(x) || termCount(x.shape(), axes) == 1) return momentsByFormula(x, axes);
  const Shape shape = reduced(x.shape(), axes, true);
  const auto [centre, variance] =
      composite<2>(FOOTHILL_OP_MOMENTS, {wide(x)}, {{DType::kF64, shape}, {DType::kF64, shape}},
                   {axes.bits & Axes::all(x.rank()).bits}, [&] {
                     const Moments found = momentsByFormula(x, axes);
                     return std::array{found.mean, found.variance};
                   });
  return {centre, variance};
}

Value settled(Value statistic, DType dtype) {
  const Value value = cast(statistic, dtype);
  const FoothillNode* producer = value.graph->producer(value);
  if (producer == nullptr || producer->op == FOOTHILL_OP_VIEW) return value;
  return value.graph->view(value, value.shape(), denseStrides(value.shape()), 0);
}

Value affine(Value x, Value weight, Value bias) {
  if (weight && bias && x.dtype() == DType::kF32) return pointwise(FOOTHILL_OP_AXPY, {bias, x, weight});
  if (weight) x = x * weight;
  return bias ? x + bias : x;
}

Value standardised(Value x, Value mean, Value scale, Value bias) {
  const Value nearest = settled(mean, x.dtype());
  if (mean.dtype() != x.dtype()) {
    const Value shift = (cast(nearest, mean.dtype()) - mean) * cast(scale, mean.dtype());
    bias = bias ? cast(bias, mean.dtype()) + shift : shift;
  }
  return affine(x - nearest, settled(scale, x.dtype()), bias ? settled(bias, x.dtype()) : bias);
}

Normalised rmsNorm(Value x, int axisCount, Value weight, double epsilon, Value bias) {
  return normalised(x, axisCount, weight, bias, epsilon, false);
}

Normalised layerNorm(Value x, int axisCount, Value weight, Value bias, double epsilon) {
  return normalised(x, axisCount, weight, bias, epsilon, true);
}

}  // namespace foothill
