// Which loops a product takes.
#include "backends/cpu/nodes/matmul/product.h"

#include <utility>

#include "backends/cpu/loop/threads.h"
#include "backends/cpu/loop/tuning.h"
#include "kernels/cpu/matmul/plain_product.h"

namespace foothill::backends::cpu {
namespace {

const char* multiplyPlain(const ProductSize& size, OperandsOf operandsOf) {
  forRanges(size.count * size.rows, saturatedProduct(size.multiplyAdds(), 8), [&](int64_t begin, int64_t end) {
    for (int64_t task = begin; task < end; ++task) {
      const ProductOperands p = operandsOf(task / size.rows);
      const int64_t row = task % size.rows;
      const Matrix& bias = p.sumBias ? p.sumBias : p.bias;
      multiplyPlainRow(p.a.from(row, 0), p.b.codes, bias.from(row, 0), p.c.from(row, 0), size.depth, size.columns);
    }
  });
  return "plain";
}

// Its result is the transpose.
ProductOperands withSidesSwapped(const ProductOperands& p) {
  return {p.b.codes.transposed(), {p.a.transposed()},         p.bias.transposed(),    p.c.transposed(),
          p.sumBias.transposed(), p.columnScale.transposed(), p.rowScale.transposed()};
}

const char* multiplyAsGiven(const ProductSize& size, OperandsOf operandsOf, DType dtype) {
  const bool few = size.rows <= kFewRows;
  if (!isInteger(dtype)) {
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
  if (!kSingleOrHalf.contains(dtype) && !(isInteger(dtype) && sizeOf(dtype) <= 4))
    return multiplyPlain(size, operandsOf);

  // The kernels run along the rows of the result, and want few rows rather than few columns.
  const bool few = std::min(size.rows, size.columns) <= kFewRows;
  const bool columnMajor = first.c.rowStride == 1 && first.c.columnStride != 1;
  if (first.b.scale || !(few ? size.columns < size.rows : columnMajor)) return multiplyAsGiven(size, operandsOf, dtype);
  std::swap(size.rows, size.columns);
  return multiplyAsGiven(
      size, [&](int64_t item) { return withSidesSwapped(operandsOf(item)); }, dtype);
}

}  // namespace foothill::backends::cpu
