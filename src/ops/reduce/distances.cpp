#include <cmath>

#include "math/indexed.h"
#include "math/norms.h"
#include "math/products.h"
#include "ops/common/reduction.h"

namespace foothill::ops {
namespace {

constexpr Rules kVectorNorm{kAccumulated,
                            {rule::dtypes("self", {.any = kFloats | kComplex, .chips = kSingleOrHalf}),
                             rule::dtypes("out", kStatisticTypes), rule::dtypes("@scalars", kReals)}};
constexpr Rules kRowPairs{kAccumulated, {rule::dtypes("x1", kStatisticTypes), rule::ranks("x1 x2", 2, kMaxRank)}};
constexpr Rules kOwnRows{kAccumulated,
                         {rule::dtypes("self", kStatisticTypes), rule::sameDType("self out"), rule::rank("self", 2)}};

void storeVectorNorm(Graph& g, Input self, ScalarInput order, const Reduction& over, Output out) {
  const bool widens = isFloating(self.dtype()) && out.dtype() == DType::kF64;
  over.store(vectorNorm(widens ? g.load(self, DType::kF64) : g.loadWide(self), order.real(), over.axes()), out);
}

// PyTorch's adapter spells infinity as -1.
double distanceOrder(float p) {
  if (p != -1 && !(p >= 0)) refuse("p is {}, but must be at least 0, or -1 for infinity", p);
  return p == -1 ? INFINITY : p;
}

// The rows of two stacks of matrices, each paired with each.
struct RowPairs {
  RowPairs(Graph& g, Input x1, Input x2) {
    batch = Shape(x1.shape().part(0, x1.rank() - 2));
    if (x1.shape()[x1.rank() - 1] != x2.shape()[x2.rank() - 1] ||
        !broadcastInto(batch, x2.shape().part(0, x2.rank() - 2))) {
      refuse("x1 has shape {} and x2 {}, but their last axes must agree and their batches broadcast", x1.shape(),
             x2.shape());
    }
    left = stacked(g.loadWide(x1));
    right = stacked(g.loadWide(x2));
    // Short rows would leave vectors empty, so the loops then run across the rows of x2.
    const bool across = right.extent(2) < std::min<int64_t>(right.extent(1), 64);
    const Shape turned{right.extent(0), right.extent(2), right.extent(1)};
    differences =
        unsqueeze(left, 2) - unsqueeze(across ? transpose(reshape(flatten(transpose(right)), turned)) : right, 1);
  }

  Shape withBatch(int64_t rows, int64_t columns) const {
    Shape shape = batch;
    shape.push(rows);
    shape.push(columns);
    return shape;
  }
  Shape distancesShape() const { return withBatch(differences.extent(1), differences.extent(2)); }
  Value stacked(Value x) const {
    return reshape(broadcastTo(x, withBatch(x.extent(-2), x.extent(-1))),
                   Shape{elementCount(batch), x.extent(-2), x.extent(-1)});
  }

  // As PyTorch decides. In F64, a product cancels away no digit that the rows have.
  bool suitsProducts(double p) const {
    return p == 2 && left.dtype() == DType::kF32 && std::max(left.extent(1), right.extent(1)) > 25;
  }

  Shape batch;
  Value left;
  Value right;
  Value differences;  // [batch, row of x1, row of x2, column]
};

// As [batch, row of x1, row of x2], and perhaps a last axis of 1.
Value distancesByDifferences(const RowPairs& pairs, double p) {
  constexpr int64_t kFewestRows = 8;
  const Value terms = pairs.differences;
  if ((p != 1 && p != 2) || terms.dtype() != DType::kF32 || terms.count() == 0 || terms.extent(2) < kFewestRows ||
      terms.extent(3) == 1) {
    return vectorNorm(terms, p, Axes::only(3));
  }
  const Value sums =
      composite(FOOTHILL_OP_DISTANCES, {pairs.left, pairs.right}, {DType::kF32, Shape(terms.shape().part(0, 3))},
                {static_cast<int64_t>(p)}, [&] { return flatten(sum(p == 1 ? abs(terms) : square(terms), 3), 2); });
  return p == 1 ? sums : sqrt(sums);
}

Value distancesByProduct(const RowPairs& pairs) {
  const Value a = cast(pairs.left, DType::kF64), b = cast(pairs.right, DType::kF64);
  const Value sizes = sum(a * a, 2) + transpose(sum(b * b, 2));
  const Value squares = sizes - 2 * matmul(a, transpose(b), DType::kF64);
  // Equal rows leave only the rounding of those sums.
  return sqrt(cast(where(squares < sizes * 0x1p-48, 0, squares), DType::kF32));
}

// How a distance of order p changes with each difference.
Value distanceSlope(Value difference, Value distance, double p, DType stored) {
  if (p == 0) return full(*difference.graph, difference.shape(), 0, difference.dtype());
  if (p == 1) return sign(difference);
  // A 910B does not round the difference, and so finds no greatest one where the distance was rounded up.
  if (std::isinf(p) && difference.graph->chip() == Chip::k910B && stored == DType::kF16) {
    return where(abs(difference) >= distance, sign(difference), 0);
  }
  if (std::isinf(p)) return where(equal(wide(cast(abs(difference), stored)), distance), sign(difference), 0);
  const Value slope = p == 2 ? difference / distance : sign(difference) * pow(abs(difference) / distance, p - 1);
  return where(equal(difference, 0) | equal(distance, 0), 0, slope);
}

void storePairDistances(Graph& g, Input self, double p, Output out) {
  const RowPairs pairs(g, self, self);
  const int64_t rows = self.shape()[0];
  const Shape square{rows, rows};
  const int64_t count = (elementCount(square) - rows) / 2;
  require::shapeIs(out, Shape{count});
  const Value above = slice(compact(iotaAlong(g, square, 0) < iotaAlong(g, square, 1)).places, 0, 0, count);
  g.store(gather(flatten(distancesByDifferences(pairs, p)), 0, above), out);
}

}  // namespace

extern constexpr Rules aclnnNormRules = kVectorNorm;
void aclnnNorm(Graph& g, Input self, ScalarInput pScalar, IntArray dim, bool keepdim, Output out) {
  storeVectorNorm(g, self, pScalar, Reduction(self, dim, keepdim), out);
}

extern constexpr Rules aclnnLinalgVectorNormRules{kAccumulated,
                                                  {rule::like(kVectorNorm), rule::sameDType("out dtype")}};
void aclnnLinalgVectorNorm(Graph& g, Input self, ScalarInput ord, OptionalIntArray dims, bool keepDims, DType /*dtype*/,
                           Output out) {
  storeVectorNorm(g, self, ord, Reduction(self, dims, keepDims), out);
}

extern constexpr Rules aclnnRenormRules{
    kAccumulated,
    {rule::dtypes("self", kStatisticTypes), rule::dtypes("@scalars", kReals), rule::sameDType("self out"),
     rule::ranks("self", 2, kMaxRank), rule::range("p maxNorm", 0)}};
void aclnnRenorm(Graph& g, Input self, ScalarInput p, int64_t dim, ScalarInput maxNorm, Output out) {
  constexpr double kGuard = 1e-7;  // PyTorch's, which keeps the new norm below the limit
  require::sameShape(out, self);
  const Axes others = Axes::all(self.rank()) - Axes::only(require::axisOf(self, "dim", dim));
  const double limit = maxNorm.real();
  const Value norm = vectorNorm(g.loadWide(self), p.real(), others);
  g.store(g.loadWide(self) * where(norm > limit, limit / (norm + kGuard), 1), out);
}

void aclnnInplaceRenorm(Graph& g, Output selfRef, ScalarInput p, int64_t dim, ScalarInput maxNorm) {
  aclnnRenorm(g, selfRef, p, dim, maxNorm, selfRef);
}

extern constexpr Rules aclnnCdistRules{
    kAccumulated, {rule::like(kRowPairs), rule::sameDType("x1 x2 out"), rule::range("compute_mode", 0, 2)}};
void aclnnCdist(Graph& g, Input x1, Input x2, float p, int64_t compute_mode, Output out) {
  const RowPairs pairs(g, x1, x2);
  require::shapeIs(out, pairs.distancesShape());
  constexpr int64_t kNeverByProduct = 2;
  const Value distances = pairs.suitsProducts(p) && compute_mode != kNeverByProduct
                              ? distancesByProduct(pairs)
                              : distancesByDifferences(pairs, distanceOrder(p));
  g.store(reshape(distances, out.shape()), out);
}

extern constexpr Rules aclnnCdistBackwardRules{kAccumulated,
                                               {rule::like(kRowPairs), rule::sameDType("x1 x2 grad cdist out")}};
void aclnnCdistBackward(Graph& g, Input grad, Input x1, Input x2, Input cdist, float p, Output out) {
  const RowPairs pairs(g, x1, x2);
  require::shapeIs(grad, pairs.distancesShape());
  require::sameShape(cdist, grad);
  require::shapeIs(out, pairs.withBatch(pairs.differences.extent(1), pairs.differences.extent(3)));
  if (pairs.suitsProducts(p)) {
    const Value distances = pairs.stacked(g.loadWide(cdist));
    const Value pulls = cast(where(equal(distances, 0), 0, pairs.stacked(g.loadWide(grad)) / distances), DType::kF64);
    const Value others = matmul(pulls, cast(pairs.right, DType::kF64), DType::kF64);
    return g.store(reshape(cast(pairs.left, DType::kF64) * sum(pulls, 2) - others, out.shape()), out);
  }
  const auto perPair = [&](Input input) { return unsqueeze(pairs.stacked(g.loadWide(input)), 3); };
  const Value slope = distanceSlope(pairs.differences, perPair(cdist), distanceOrder(p), x1.dtype());
  g.store(reshape(sum(perPair(grad) * slope, 2), out.shape()), out);
}

extern constexpr Rules aclnnPdistRules{kAccumulated, {rule::like(kOwnRows), rule::range("p", 0)}};
void aclnnPdist(Graph& g, Input self, float p, Output out) { storePairDistances(g, self, p, out); }

extern constexpr Rules aclnnPdistForwardRules{
    kAccumulated, {rule::like(kOwnRows), rule::dtypes("pScalar", kReals), rule::range("pScalar", 0)}};
void aclnnPdistForward(Graph& g, Input self, ScalarInput pScalar, Output out) {
  storePairDistances(g, self, pScalar.real(), out);
}

}  // namespace foothill::ops
