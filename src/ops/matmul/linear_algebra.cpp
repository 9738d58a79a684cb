#include "math/linear_algebra.h"

#include "ops/common/definition.h"

namespace foothill::ops {
namespace {

// A chip profile allows only `onChip`.
Value loadMatrices(Graph& g, Input x, DTypeSet onChip) {
  require::dtypeIn(g.chip() == Chip::kAny ? kFloats | kComplex : onChip, x);
  require::rankIn(x, 2);
  return g.load(x);
}

Value loadSquares(Graph& g, Input x, DTypeSet onChip) {
  const Value squares = loadMatrices(g, x, onChip);
  if (squares.extent(-1) != squares.extent(-2)) {
    refuse("{} has shape {}, but its last two extents must be equal", x.name(), x.shape());
  }
  return squares;
}

// To an output that has its shape, and the dtype of `model`.
void storeFactor(Graph& g, Value factor, Output out, Input model) {
  require::sameDType(out, model);
  require::shapeIs(out, factor.shape());
  g.store(factor, out);
}

// To an output that has its shape, and any type that can hold it.
void storeInexact(Graph& g, Value result, Output out) {
  require::dtypeIn(isComplex(result.dtype()) ? kComplex : kFloats | kComplex, out);
  require::shapeIs(out, result.shape());
  g.store(result, out);
}

constexpr DTypeSet kLapackTypes = (kFloats - kHalves) | kComplex;

}  // namespace

void aclnnTriangularSolve(Graph& g, Input self, Input a, bool upper, bool transposed, bool unitriangular, Output xOut,
                          OptionalOutput mOut) {
  const Value right = loadMatrices(g, self, kLapackTypes);
  const Value matrix = loadSquares(g, a, kLapackTypes);
  require::sameDType(a, self);
  Shape shape(a.shape().part(0, a.rank() - 2));
  if (right.extent(-2) != matrix.extent(-1) || !broadcastInto(shape, self.shape().part(0, self.rank() - 2))) {
    refuse("self has shape {} and A has shape {}, but they must have as many rows, and leading axes that broadcast",
           self.shape(), a.shape());
  }
  const Triangle triangle = upper != transposed ? Triangle::kUpper : Triangle::kLower;
  storeFactor(g, solveTriangular(transposed ? transpose(matrix) : matrix, triangle, unitriangular, right), xOut, self);
  shape.push(matrix.extent(-1));
  shape.push(matrix.extent(-1));
  if (mOut) storeFactor(g, broadcastTo(matrix, shape), mOut, self);
}

void aclnnInverse(Graph& g, Input self, Output out) {
  constexpr DTypeSet kOn910B{DType::kF16, DType::kF32};
  storeFactor(g, inverse(loadSquares(g, self, g.chip() == Chip::k910B ? kOn910B : kOn910B | DTypeSet{DType::kF64})),
              out, self);
}

void aclnnLinalgCholesky(Graph& g, Input self, bool upper, Output out) {
  const Value matrix = loadSquares(g, self, {DType::kF32, DType::kBF16});
  storeFactor(g, cholesky(matrix, upper ? Triangle::kUpper : Triangle::kLower), out, self);
}

void aclnnLinalgQr(Graph& g, Input self, int64_t mode, Output q, Output r) {
  enum { kReduced, kComplete, kOnlyR };
  require::within("mode", mode, kReduced, kOnlyR);
  const QrFactors factors = qr(loadMatrices(g, self, kLapackTypes | DTypeSet{DType::kF16}), mode == kComplete);
  if (mode != kOnlyR) storeFactor(g, factors.q, q, self);
  storeFactor(g, factors.r, r, self);
}

void aclnnQr(Graph& g, Input self, bool some, Output q, Output r) { aclnnLinalgQr(g, self, some ? 0 : 1, q, r); }

void aclnnSlogdet(Graph& g, Input self, Output signOut, Output logOut) {
  const LogDeterminant determinant = logDeterminant(loadSquares(g, self, kLapackTypes));
  storeInexact(g, determinant.sign, signOut);
  storeInexact(g, determinant.logOfSize, logOut);
}

void aclnnLogdet(Graph& g, Input self, Output out) {
  const LogDeterminant determinant = logDeterminant(loadSquares(g, self, kLapackTypes));
  storeInexact(g, cast(determinant.logOfSize, determinant.sign.dtype()) + log(determinant.sign), out);
}

void aclnnSvd(Graph& g, Input input, bool fullMatrices, bool computeUV, Output sigma, Output u, Output v) {
  const SvdFactors factors = svd(loadMatrices(g, input, kLapackTypes), fullMatrices && computeUV);
  storeInexact(g, cast(factors.s, DType::kF64), sigma);
  if (!computeUV) return;
  storeFactor(g, factors.u, u, input);
  storeFactor(g, factors.v, v, input);
}

}  // namespace foothill::ops
