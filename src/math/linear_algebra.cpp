#include "math/linear_algebra.h"

#include <algorithm>

#include "ir/layout.h"
#include "math/axis.h"
#include "math/pointwise.h"

namespace foothill {
namespace {

Value inDoubles(Value x) { return cast(x, isComplex(x.dtype()) ? DType::kC128 : DType::kF64); }

// The leading axes of `a`, and then these.
Shape matricesLike(Value a, int64_t rows, int64_t columns) {
  return spliced(a.shape().part(0, a.rank() - 1), a.rank() - 2, Shape{rows, columns});
}

struct LuFactors {
  explicit LuFactors(Value matrix) {
    const Value a = inDoubles(matrix);
    const Shape square(a.shape());
    const Shape single = matricesLike(a, 1, 1);
    const Outputs outputs =
        a.graph->node(FOOTHILL_OP_LU, {a}, {{a.dtype(), square}, {a.dtype(), square}, {a.dtype(), single}});
    lu = outputs[0];
    permutation = outputs[1];
    parity = outputs[2];
  }

  Value lu;
  Value permutation;
  Value parity;
};

}  // namespace

Value solveTriangular(Value a, Triangle triangle, bool unitDiagonal, Value b) {
  if (triangle == Triangle::kUpper) {
    return flip(solveTriangular(flip(flip(a, -1), -2), Triangle::kLower, unitDiagonal, flip(b, -2)), -2);
  }
  Shape shape(b.shape());
  broadcastInto(shape, matricesLike(a, 1, 1));
  const Value right = inDoubles(b);
  return a.graph->node(FOOTHILL_OP_SOLVE_LOWER, {inDoubles(a), right}, right.dtype(), shape, {unitDiagonal ? 1 : 0});
}

Value inverse(Value a) {
  const LuFactors factors(a);
  const Value halfway = solveTriangular(factors.lu, Triangle::kLower, true, factors.permutation);
  return solveTriangular(factors.lu, Triangle::kUpper, false, halfway);
}

LogDeterminant logDeterminant(Value a) {
  const LuFactors factors(a);
  const Value pivots = diagonal(factors.lu, -2, -1);
  const Value sizes = isComplex(a.dtype()) ? hypot(realPart(pivots), imaginaryPart(pivots)) : abs(pivots);
  const Value signs = pivots / cast(where(equal(sizes, 0), 1, sizes), pivots.dtype());
  const Shape batch(a.shape().part(0, a.rank() - 2));
  return {reshape(reduce(FOOTHILL_REDUCTION_PRODUCT, signs, -1), batch) * reshape(factors.parity, batch),
          reshape(sum(log(sizes), -1), batch)};
}

Value cholesky(Value a, Triangle triangle) {
  // If a = u^H u, then a^T = u^T (u^T)^H.
  if (triangle == Triangle::kUpper) return transpose(cholesky(transpose(a), Triangle::kLower));
  const Value doubles = inDoubles(a);
  return a.graph->node(FOOTHILL_OP_CHOLESKY, {doubles}, doubles.dtype(), a.shape());
}

QrFactors qr(Value a, bool complete) {
  const Value doubles = inDoubles(a);
  const int64_t inner = complete ? a.extent(-2) : std::min(a.extent(-2), a.extent(-1));
  const Shape q = matricesLike(a, a.extent(-2), inner);
  const Shape r = matricesLike(a, inner, a.extent(-1));
  const Outputs outputs = a.graph->node(FOOTHILL_OP_QR, {doubles}, {{doubles.dtype(), q}, {doubles.dtype(), r}});
  return {outputs[0], outputs[1]};
}

SvdFactors svd(Value a, bool complete) {
  const int64_t rows = a.extent(-2);
  const int64_t columns = a.extent(-1);
  if (rows < columns) {
    const SvdFactors adjoint = svd(conjugate(transpose(a)), complete);
    return {adjoint.v, adjoint.s, adjoint.u};
  }
  const Value doubles = inDoubles(a);
  const DType dtype = doubles.dtype();
  const Shape u = matricesLike(a, rows, complete ? rows : columns);
  const Shape s = matricesLike(a, 1, columns);
  const Shape v = matricesLike(a, columns, columns);
  const Outputs outputs = a.graph->node(FOOTHILL_OP_SVD, {doubles}, {{dtype, u}, {dtype, s}, {dtype, v}});
  return {outputs[0], pick(outputs[1], -2, 0), outputs[2]};
}

}  // namespace foothill
