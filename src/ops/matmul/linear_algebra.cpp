#include "math/linear_algebra.h"

#include "ops/common/definition.h"

namespace foothill::ops {
namespace {

Value loadSquares(Graph& g, Input x) {
  const Value squares = g.load(x);
  if (squares.extent(-1) != squares.extent(-2)) {
    refuse("{} has shape {}, but its last two extents must be equal", x.name(), x.shape());
  }
  return squares;
}

void storeFactor(Graph& g, Value factor, Output out) {
  require::shapeIs(out, factor.shape());
  g.store(factor, out);
}

constexpr DTypeSet kInexactTypes = kFloats | kComplex;
constexpr DTypeSet kLapackTypes = kInexactTypes - kHalves;
constexpr Rule kQrTypes = rule::dtypes("self Q", {.any = kInexactTypes, .chips = kLapackTypes | DTypeSet{DType::kF16}});
constexpr Rule kMatrices = rule::ranks("@inputs", 2, kMaxRank);
constexpr Rule kOneDType = rule::sameDType("@inputs @outputs");

}  // namespace

extern constexpr Rules aclnnTriangularSolveRules{
    kAccumulated, {rule::dtypes("self", {.any = kInexactTypes, .chips = kLapackTypes}), kOneDType, kMatrices}};
void aclnnTriangularSolve(Graph& g, Input self, Input a, bool upper, bool transposed, bool unitriangular, Output xOut,
                          OptionalOutput mOut) {
  const Value right = g.load(self);
  const Value matrix = loadSquares(g, a);
  Shape shape(a.shape().part(0, a.rank() - 2));
  if (right.extent(-2) != matrix.extent(-1) || !broadcastInto(shape, self.shape().part(0, self.rank() - 2))) {
    refuse("self has shape {} and A has shape {}, but they must have as many rows, and leading axes that broadcast",
           self.shape(), a.shape());
  }
  const Triangle triangle = upper != transposed ? Triangle::kUpper : Triangle::kLower;
  storeFactor(g, solveTriangular(transposed ? transpose(matrix) : matrix, triangle, unitriangular, right), xOut);
  shape.push(matrix.extent(-1));
  shape.push(matrix.extent(-1));
  if (mOut) storeFactor(g, broadcastTo(matrix, shape), mOut);
}

extern constexpr Rules aclnnInverseRules{kAccumulated,
                                         {rule::dtypes("self", {.any = kInexactTypes,
                                                                .ascend910B = {DType::kF16, DType::kF32},
                                                                .ascend950 = {DType::kF16, DType::kF32, DType::kF64}}),
                                          kOneDType, kMatrices}};
void aclnnInverse(Graph& g, Input self, Output out) { storeFactor(g, inverse(loadSquares(g, self)), out); }

extern constexpr Rules aclnnLinalgCholeskyRules{
    kAccumulated,
    {rule::dtypes("self", {.any = kInexactTypes, .chips = {DType::kF32, DType::kBF16}}), kOneDType, kMatrices}};
void aclnnLinalgCholesky(Graph& g, Input self, bool upper, Output out) {
  const Value matrix = loadSquares(g, self);
  storeFactor(g, cholesky(matrix, upper ? Triangle::kUpper : Triangle::kLower), out);
}

extern constexpr Rules aclnnLinalgQrRules{kAccumulated,
                                          {kQrTypes, rule::sameDType("self R"), kMatrices, rule::range("mode", 0, 2)}};
void aclnnLinalgQr(Graph& g, Input self, int64_t mode, Output q, Output r) {
  enum { kReduced, kComplete, kOnlyR };
  const QrFactors factors = qr(g.load(self), mode == kComplete);
  storeFactor(g, factors.r, r);
  if (mode == kOnlyR) return;
  require::sameDType(q, self);
  storeFactor(g, factors.q, q);
}

extern constexpr Rules aclnnQrRules{kAccumulated, {kQrTypes, kOneDType, kMatrices}};
void aclnnQr(Graph& g, Input self, bool some, Output q, Output r) { aclnnLinalgQr(g, self, some ? 0 : 1, q, r); }

extern constexpr Rules aclnnSlogdetRules{
    kAccumulated,
    {rule::dtypes("self", {.any = kInexactTypes, .chips = kLapackTypes}), rule::dtypes("signOut logOut", kInexactTypes),
     rule::castable("self signOut"), kMatrices}};
void aclnnSlogdet(Graph& g, Input self, Output signOut, Output logOut) {
  const LogDeterminant determinant = logDeterminant(loadSquares(g, self));
  storeFactor(g, determinant.sign, signOut);
  storeFactor(g, determinant.logOfSize, logOut);
}

extern constexpr Rules aclnnLogdetRules{kAccumulated,
                                        {rule::dtypes("self", {.any = kInexactTypes, .chips = kLapackTypes}),
                                         rule::dtypes("out", kInexactTypes), rule::castable("self out"), kMatrices}};
void aclnnLogdet(Graph& g, Input self, Output out) {
  const LogDeterminant determinant = logDeterminant(loadSquares(g, self));
  storeFactor(g, cast(determinant.logOfSize, determinant.sign.dtype()) + log(determinant.sign), out);
}

extern constexpr Rules aclnnSvdRules{kAccumulated,
                                     {rule::dtypes("input", {.any = kInexactTypes, .chips = kLapackTypes}),
                                      rule::dtypes("sigma u v", kInexactTypes), kMatrices}};
void aclnnSvd(Graph& g, Input input, bool fullMatrices, bool computeUV, Output sigma, Output u, Output v) {
  const SvdFactors factors = svd(g.load(input), fullMatrices && computeUV);
  storeFactor(g, cast(factors.s, DType::kF64), sigma);
  if (!computeUV) return;
  require::sameDType(u, input);
  require::sameDType(v, input);
  storeFactor(g, factors.u, u);
  storeFactor(g, factors.v, v);
}

}  // namespace foothill::ops
