#include <algorithm>

#include "math/axis.h"
#include "ops/common/elements.h"

namespace foothill::ops {
namespace {

constexpr auto kTriangleTypes = dtypesOf(kMovable, kReals, kReals | DTypeSet{DType::kC64, DType::kC32});
constexpr auto kDiagTypes = dtypesOf(kMovable, kCoreLessC128);
constexpr auto kEyeTypes = dtypesOf(kNumbers, kCoreReals - DTypeSet{DType::kF64});
constexpr auto kFillDiagonalTypes = dtypesOf(kNumbers, kCoreReals);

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
  const Value x = elementsOf(g, kTriangleTypes, self, out);
  require::sameShape(out, self);
  require::rankIn(self, 2);
  if (self.empty()) return;
  storeElements(g, where(maskOf(g, part, offset, x.extent(-2), x.extent(-1)), x, g.constant(0, x.dtype())), out);
}

}  // namespace

void aclnnTril(Graph& g, Input self, int64_t diagonal, Output out) {
  keepTriangle(g, self, diagonal, Part::kOnOrBelow, out);
}
void aclnnTriu(Graph& g, Input self, int64_t diagonal, Output out) {
  keepTriangle(g, self, diagonal, Part::kOnOrAbove, out);
}
void aclnnInplaceTril(Graph& g, Output selfRef, int64_t diagonal) { aclnnTril(g, selfRef, diagonal, selfRef); }
void aclnnInplaceTriu(Graph& g, Output selfRef, int64_t diagonal) { aclnnTriu(g, selfRef, diagonal, selfRef); }

void aclnnEye(Graph& g, int64_t n, int64_t m, Output out) {
  require::dtypeIn(kEyeTypes[g.chip()], out);
  require::within("n", n, 0);
  require::within("m", m, 0);
  require::shapeIs(out, Shape{n, m});
  if (out.empty()) return;
  g.store(maskOf(g, Part::kOn, 0, n, m), out);
}

void aclnnDiagFlat(Graph& g, Input self, int64_t diagonal, Output out) {
  const Value entries = flatten(elementsOf(g, kDiagTypes, self, out));
  require::within("diagonal", diagonal, -INT64_MAX);
  const int64_t size = extentSum("diagonal", entries.count(), std::abs(diagonal));
  require::shapeIs(out, Shape{size, size});
  if (out.empty()) return;

  const Value byColumn = padAlong(entries, 0, std::max<int64_t>(diagonal, 0), std::max<int64_t>(-diagonal, 0));
  storeElements(g, where(maskOf(g, Part::kOn, diagonal, size, size), byColumn, g.constant(0, entries.dtype())), out);
}

void aclnnDiag(Graph& g, Input self, int64_t diagonal, Output out) {
  require::rankIn(self, 1, 2);
  if (self.rank() == 1) return aclnnDiagFlat(g, self, diagonal, out);
  const Value x = elementsOf(g, kDiagTypes, self, out);
  storeElements(g, foothill::diagonal(x, 0, 1, std::clamp(diagonal, -x.extent(0), x.extent(1))), out);
}

void aclnnTrace(Graph& g, Input self, Output out) {
  require::dtypeIn(dtypesOf(kNumbers, kCore)[g.chip()], self, out);
  require::rankIs(self, 2);
  require::rankIs(out, 0);
  const DType total = (kFloats | kComplex).contains(self.dtype()) ? widened(self.dtype()) : DType::kI64;
  require::castable(total, out);
  g.store(pick(sum(cast(diagonal(elementsOf(g, self), 0, 1), total), 0), 0, 0), out);
}

void aclnnInplaceFillDiagonal(Graph& g, Output selfRef, ScalarInput fillValue, bool wrap) {
  require::dtypeIn(kFillDiagonalTypes[g.chip()], selfRef);
  require::dtypeIn(kNumbers, fillValue);
  require::realUnlessComplex(fillValue, selfRef);
  require::rankIn(selfRef, 2);
  const Dims shape = selfRef.shape();
  if (shape.size() > 2 && std::count(shape.begin(), shape.end(), shape[0]) != shape.size()) {
    refuse("selfRef has shape {}, but above rank 2 all its extents must be equal", shape);
  }
  Value target = g.target(selfRef);
  if (selfRef.empty()) return;

  const Value fill = g.constant(fillValue, selfRef.dtype());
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
