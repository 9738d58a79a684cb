// A task is a strip of the columns of one result, and reads each of its weights once.
#include "kernels/cpu/matmul/few_rows.h"

#include <algorithm>
#include <bit>

#include "backends/cpu/matmul/product.h"
#include "backends/cpu/threads.h"
#include "backends/cpu/tuning.h"

namespace foothill::backends::cpu {
namespace {

// Strips begin at multiples of this, so that a column meets the same code however they are cut.
constexpr int64_t kStripUnit = 64;

void multiplyStrip(const ProductSize& size, const ProductOperands& operands, int64_t column, int64_t columns) {
  alignas(kCacheLine) float leftValues[kFewRowsElements];
  alignas(kCacheLine) float totalValues[kFewRowsSums];
  alignas(kCacheLine) float sumValues[kFewRowsSums];
  const auto fitting = static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(kFewRowsElements / size.rows)));
  const int64_t slab = std::min(kMaxFewRowsDepth, fitting);
  const FloatRows totals{totalValues, columns};
  const int64_t count = size.rows * columns;
  if (operands.bias) {
    widenMatrix(operands.bias.from(0, column), size.rows, columns, totals);
  } else {
    std::fill_n(totalValues, count, 0.0F);
  }

  for (int64_t k = 0; k < size.depth; k += slab) {
    const int64_t depth = std::min(slab, size.depth - k);
    const FloatRows x{leftValues, slab};
    widenMatrix(operands.a.from(0, k), size.rows, depth, x);
    if (k > 0) std::fill_n(sumValues, count, 0.0F);
    addFewRows({x, size.rows, operands.b, {k, column, depth, columns}, k > 0 ? FloatRows{sumValues, columns} : totals});
    if (k > 0) std::transform(totalValues, totalValues + count, sumValues, totalValues, std::plus());
  }
  narrowMatrix(totals, size.rows, columns, operands.c.from(0, column));
}

}  // namespace

void multiplyFewRows(const ProductSize& size, OperandsOf operandsOf) {
  // Each weight comes from memory, and further rows use it from the cache.
  const int64_t bytes = saturatedProduct(size.multiplyAdds() / size.rows, 2 + size.rows / 2);
  const int64_t threads = threadsFor(bytes);
  const int64_t widest = std::min(kMaxFewRowsColumns, kFewRowsSums / size.rows / kStripUnit * kStripUnit);
  const int64_t unit = size.count >= 2 * threads ? 1 : threads;
  const int64_t width = evenPiece(size.columns, evenPiece(divideUp(size.columns, widest), 1, unit), kStripUnit);
  const int64_t strips = divideUp(size.columns, width);
  forRanges(size.count * strips, bytes, [&](int64_t begin, int64_t end) {
    for (int64_t task = begin; task < end; ++task) {
      const int64_t column = task % strips * width;
      multiplyStrip(size, operandsOf(task / strips), column, std::min(width, size.columns - column));
    }
  });
}

}  // namespace foothill::backends::cpu
