#include <algorithm>

#include "math/axis.h"
#include "math/indexed.h"
#include "ops/common/elements.h"
#include "ops/common/scalars.h"

namespace foothill::ops {
namespace {

constexpr Rules kTriangle{
    kExact,
    {rule::dtypes("self",
                  {.any = kMovable, .ascend910B = kReals, .ascend950 = kReals | DTypeSet{DType::kC64, DType::kC32}}),
     rule::sameDType("self out"), rule::ranks("self", 2, kMaxRank)}};
constexpr Rules kDiagonal{
    kExact, {rule::dtypes("self", {.any = kMovable, .chips = kCoreLessC128}), rule::sameDType("self out")}};

enum class Part { kOn, kOnOrBelow, kOnOrAbove };

// Whether each element of a matrix, which is not empty, lies in that relation to a diagonal. Each row is a window of
// one line, so only the line is computed.
Value maskOf(Graph& g, Part part, int64_t offset, int64_t rows, int64_t columns) {
  const DType dtype = std::max(rows, columns) < INT32_MAX / 2 ? DType::kI32 : DType::kI64;
  const Value numbers = iota(g, extentSum("the diagonals", rows - 1, columns), dtype);
  const int64_t chosen = rows - 1 + std::clamp(offset, -rows, columns);
  const Value line = part == Part::kOn          ? equal(numbers, chosen)
                     : part == Part::kOnOrBelow ? numbers <= chosen
                                                : numbers >= chosen;
  return flip(windows(line, 0, columns, 1), 0);
}

void keepTriangle(Graph& g, Input self, int64_t offset, Part part, Output out) {
  const Value x = elementsOf(g, self);
  require::sameShape(out, self);
  if (self.empty()) return;
  storeElements(g, where(maskOf(g, part, offset, x.extent(-2), x.extent(-1)), x, g.constant(0, x.dtype())), out);
}

}  // namespace

extern constexpr Rules aclnnTrilRules = kTriangle;
void aclnnTril(Graph& g, Input self, int64_t diagonal, Output out) {
  keepTriangle(g, self, diagonal, Part::kOnOrBelow, out);
}
void aclnnInplaceTril(Graph& g, Output selfRef, int64_t diagonal) { aclnnTril(g, selfRef, diagonal, selfRef); }

extern constexpr Rules aclnnTriuRules = kTriangle;
void aclnnTriu(Graph& g, Input self, int64_t diagonal, Output out) {
  keepTriangle(g, self, diagonal, Part::kOnOrAbove, out);
}
void aclnnInplaceTriu(Graph& g, Output selfRef, int64_t diagonal) { aclnnTriu(g, selfRef, diagonal, selfRef); }

extern constexpr Rules aclnnEyeRules{
    kExact,
    {rule::dtypes("out", {.any = kNumbers, .chips = kCoreReals - DTypeSet{DType::kF64}}), rule::range("n m", 0)}};
void aclnnEye(Graph& g, int64_t n, int64_t m, Output out) {
  require::shapeIs(out, Shape{n, m});
  if (out.empty()) return;
  const Value places = unsqueeze(iota(g, std::min(n, m)), 1);
  g.store(scatter(full(g, out.shape(), 0, out.dtype()), 1, places, g.constant(1, out.dtype()), FOOTHILL_REDUCE_REPLACE),
          out);
}

extern constexpr Rules aclnnDiagFlatRules = kDiagonal;
void aclnnDiagFlat(Graph& g, Input self, int64_t diagonal, Output out) {
  const Value entries = flatten(elementsOf(g, self));
  require::within("diagonal", diagonal, -INT64_MAX);
  const int64_t size = extentSum("diagonal", entries.count(), std::abs(diagonal));
  require::shapeIs(out, Shape{size, size});
  if (out.empty()) return;

  const Value byColumn = padAlong(entries, 0, std::max<int64_t>(diagonal, 0), std::max<int64_t>(-diagonal, 0));
  storeElements(g, where(maskOf(g, Part::kOn, diagonal, size, size), byColumn, g.constant(0, entries.dtype())), out);
}

extern constexpr Rules aclnnDiagRules{kExact, {rule::like(kDiagonal), rule::ranks("self", 1, 2)}};
void aclnnDiag(Graph& g, Input self, int64_t diagonal, Output out) {
  if (self.rank() == 1) return aclnnDiagFlat(g, self, diagonal, out);
  const Value x = elementsOf(g, self);
  storeElements(g, foothill::diagonal(x, 0, 1, std::clamp(diagonal, -x.extent(0), x.extent(1))), out);
}

extern constexpr Rules aclnnTraceRules{
    kAccumulated,
    {rule::dtypes("self", {.any = kNumbers, .chips = kCore}),
     rule::dtypes("out", {.any = kNumbers - DTypeSet{DType::kBool}, .chips = kCore - DTypeSet{DType::kBool}}),
     rule::rank("self", 2), rule::rank("out", 0)}};
void aclnnTrace(Graph& g, Input self, Output out) {
  const DType total = (kFloats | kComplex).contains(self.dtype()) ? widened(self.dtype()) : DType::kI64;
  require::castable(total, out);
  g.store(pick(sum(cast(diagonal(elementsOf(g, self), 0, 1), total), 0), 0, 0), out);
}

extern constexpr Rules aclnnInplaceFillDiagonalRules{
    kExact,
    {rule::dtypes("selfRef", {.any = kNumbers, .chips = kCoreReals}),
     rule::dtypes("fillValue", {.any = kNumbers, .chips = kReals}), rule::ranks("selfRef", 2, kMaxRank)}};
void aclnnInplaceFillDiagonal(Graph& g, Output selfRef, ScalarInput fillValue, bool wrap) {
  require::realUnlessComplex(fillValue, selfRef);
  const Dims shape = selfRef.shape();
  if (shape.size() > 2 && std::count(shape.begin(), shape.end(), shape[0]) != shape.size()) {
    refuse("selfRef has shape {}, but above rank 2 all its extents must be equal", shape);
  }
  Value target = g.target(selfRef);
  if (selfRef.empty()) return;

  const Value fill = ops::fillValue(g, fillValue, selfRef.dtype());
  if (wrap && shape[0] > shape[1]) {
    // The diagonal starts again after each square and one more row.
    const int64_t period = shape[1] + 1;
    const int64_t whole = shape[0] / period * period;
    g.store(fill, diagonal(splitAxis(slice(target, 0, 0, whole), 0, Shape{whole / period, period}), 1, 2));
    if (whole == shape[0]) return;
    target = slice(target, 0, whole, shape[0] - whole);
  }
  while (target.rank() > 1) target = diagonal(target, 0, 1);
  g.store(fill, target);
}

}  // namespace foothill::ops
