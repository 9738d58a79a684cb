#include "ops/matmul/factors.h"

namespace foothill::ops {
namespace {

bool isExactly(const Scalar& scalar, double number) { return scalar.real() == number && scalar.imaginary() == 0; }

// The product reads F16, BF16 and F32 in any mix.
Value asFactorOf(DType dtype, Value x) {
  return kSingleOrHalf.contains(dtype) && kSingleOrHalf.contains(x.dtype()) ? x : cast(x, dtype);
}

// Integers wrap only at the width of the result.
DType typeOfSums(DType terms, DType result) {
  if (!isInteger(terms)) return widened(terms);
  if (isInteger(result)) return sizeOf(result) > sizeOf(terms) ? result : terms;
  return sizeOf(terms) == 8 ? terms : DType::kI64;
}

}  // namespace

void requireHeldBy(DType sums, ScalarInput factor) {
  if (factor.imaginary() != 0 && !isComplex(sums)) refuse("{} is complex, but the tensors are not", factor.name());
}

Factors::Factors(Graph& g, Input left, Input right, int8_t cubeMathType, Transposed transposed)
    : g_(g), dtype_(require::promotable(left, right)) {
  // Under a profile, both sides are first promoted, as on a chip.
  const auto load = [&](Input side) {
    const Value x = g.strided(side);
    if (g.chip() == Chip::kAny) return asFactorOf(dtype_, x);
    const Value rounded = roundedForCube(cast(x, dtype_), cubeMathType);
    // Widening weights and rounding them back would only copy them.
    return isHalf(x.dtype()) && rounded.dtype() == x.dtype() ? x : rounded;
  };
  left_ = left.rank() == 1 ? unsqueeze(load(left), 0) : load(left);
  right_ = right.rank() == 1 ? unsqueeze(load(right), 1) : load(right);
  if (transposed.left) left_ = transpose(left_);
  if (transposed.right) right_ = transpose(right_);
  if (left_.extent(-1) != right_.extent(-2)) {
    refuse("{} has shape {} and {} has shape {}, but the axes that are summed over must be equally long", left.name(),
           left.shape(), right.name(), right.shape());
  }
  shape_ = Shape(left_.shape().part(0, left_.rank() - 2));
  if (!broadcastInto(shape_, right_.shape().part(0, right_.rank() - 2))) {
    refuse("{} has shape {} and {} has shape {}, but their leading axes must broadcast", left.name(), left.shape(),
           right.name(), right.shape());
  }
  matrixShape_ = shape_;
  matrixShape_.push(left_.extent(-2));
  matrixShape_.push(right_.extent(-1));
  if (left.rank() > 1) shape_.push(left_.extent(-2));
  if (right.rank() > 1) shape_.push(right_.extent(-1));
}

void Factors::joinBatch() {
  const auto whole = [&](Value x) { return broadcastTo(x, Shape{shape_[0], x.extent(1), x.extent(2)}); };
  left_ = flatten(transpose(whole(left_), 0, 1), 1, 2);
  right_ = flatten(whole(right_), 0, 1);
  matrixShape_ = shape_ = {shape_[1], shape_[2]};
}

Value Factors::product(DType result, Value bias) const {
  if (!kSingleOrHalf.contains(dtype_) || !kSingleOrHalf.contains(result)) result = typeOfSums(dtype_, result);
  // A 910B rounds the result to the type of its factors.
  if (g_.chip() == Chip::k910B && isHalf(left_.dtype())) result = left_.dtype();
  if (bias && shape_.size() < matrixShape_.size()) bias = reshape(broadcastTo(bias, shape_), matrixShape_);
  if (!isInteger(dtype_)) return reshape(matmul(left_, right_, result, bias), shape_);
  if (bias) bias = cast(bias, result);
  const bool ofBytes = dtype_ == DType::kI8 && result == DType::kI32;
  return reshape(ofBytes ? scaledMatmul(left_, {right_}, {.sumBias = bias}, result)
                         : matmul(cast(left_, result), cast(right_, result), result, bias),
                 shape_);
}

void Factors::storeProduct(Output out) const {
  require::shapeIs(out, shape_);
  g_.store(product(out.dtype(), {}), out);
}

void Factors::storeSum(Input addend, ScalarInput beta, ScalarInput alpha, Output out) const {
  const DType common = promote(dtype_, addend.dtype());
  if (common == DType::kUndefined) {
    refuse("{} is {}, which cannot be added to {}", addend.name(), addend.dtype(), dtype_);
  }
  require::shapeIs(out, shape_);
  require::broadcastable(addend, shape_);

  const DType sums = typeOfSums(common, out.dtype());
  requireHeldBy(sums, beta);
  requireHeldBy(sums, alpha);
  const auto times = [&](Value x, const Scalar& factor) {
    return isExactly(factor, 1) ? x : cast(x, sums) * g_.constant(factor, sums);
  };
  const Value bias = isExactly(beta, 0) ? Value() : times(g_.load(addend), beta);
  if (isExactly(alpha, 0)) return g_.store(bias ? bias : g_.constant(0, sums), out);
  if (isExactly(alpha, 1) && sums == typeOfSums(dtype_, out.dtype())) {
    return g_.store(product(out.dtype(), bias ? asFactorOf(sums, bias) : bias), out);
  }
  const Value scaled = times(cast(product(sums, {}), sums), alpha);
  g_.store(bias ? scaled + cast(bias, sums) : scaled, out);
}

}  // namespace foothill::ops
