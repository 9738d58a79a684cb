// Which loops a product takes.
#include "backends/cpu/nodes/matmul/product.h"

#include <utility>

#include "backends/cpu/loop/tuning.h"

namespace foothill::backends::cpu {
namespace {

// In place of kFewRows, where tiles need no widening.
constexpr int64_t kFewRowsBesideQuickTiles = 4;

// Its result is the transpose.
ProductOperands withSidesSwapped(const ProductOperands& p) {
  return {p.b.codes.transposed(), {p.a.transposed()},         p.bias.transposed(),    p.c.transposed(),
          p.sumBias.transposed(), p.columnScale.transposed(), p.rowScale.transposed()};
}

const char* multiplyAsGiven(const ProductSize& size, OperandsOf operandsOf, DType dtype) {
  if (sizeOf(dtype) == 8) {
    multiplyPackedWide(size, operandsOf);
    return "packed";
  }
  if (dtype == DType::kBF16 && multiplyFewBFloatRows(size, operandsOf)) return "few rows";
  bool few = size.rows <= kFewRows;
  if (!isInteger(dtype)) {
    if (few && size.columns >= kMaxWidenedColumns) {
      const ProductOperands first = operandsOf(0);
      few = (size.depth >= kFewRowsFromDepth || first.b.codes.columnStride == 1) &&
            (size.rows <= kFewRowsBesideQuickTiles || !tilesNeedNoWidening(first));
    }
    few ? multiplyFewRows(size, operandsOf) : multiplyPacked(size, operandsOf);
    return few ? "few rows" : "packed";
  }
  if (few && sizeOf(dtype) == 1) {
    multiplyFewByteRows(size, operandsOf);
    return "few rows";
  }
  multiplyPackedIntegers(size, operandsOf);
  return "packed";
}

}  // namespace

const char* multiply(ProductSize size, OperandsOf operandsOf) {
  const ProductOperands first = operandsOf(0);
  const DType dtype = first.a.dtype;

  if (first.b.scale && size.count == 1) {
    if (const char* path = multiplyInFixedPoint(size, first)) return path;
  }

  // The kernels run along the rows of the result, and want few rows rather than few columns.
  const bool few = std::min(size.rows, size.columns) <= kFewRows;
  const bool columnMajor = first.c.rowStride == 1 && first.c.columnStride != 1;
  if (first.b.scale || !(few ? size.columns < size.rows : columnMajor)) return multiplyAsGiven(size, operandsOf, dtype);
  std::swap(size.rows, size.columns);
  return multiplyAsGiven(
      size, [&](int64_t item) { return withSidesSwapped(operandsOf(item)); }, dtype);
}

}  // namespace foothill::backends::cpu
