// A task is a strip of the columns of one result, and reads each of its weights once.
#include "kernels/cpu/matmul/few_rows.h"

#include <algorithm>

#include "backends/cpu/nodes/matmul/tasks.h"
#include "kernels/cpu/matmul/bfloat_rows.h"

namespace foothill::backends::cpu {
namespace {

// Four streams that each looked further would push each other out of the first-level cache.
constexpr int64_t kMostWeightsAhead = 2048;

void multiplyStrip(const ProductSize& size, const ProductOperands& operands, int64_t column, int64_t columns) {
  alignas(kCacheLine) float leftValues[kFewRowsElements];
  alignas(kCacheLine) float totalValues[kFewRowsSums];
  alignas(kCacheLine) float sumValues[kFewRowsSums];
  const int64_t fitting = std::min(kMaxFewRowsDepth, kFewRowsElements / size.rows / kStripUnit * kStripUnit);
  const int64_t slab = evenPiece(size.depth, divideUp(size.depth, fitting), kStripUnit);
  const int64_t ahead = std::min(machine().lookahead.streaming, kMostWeightsAhead);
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
    addFewRows(
        {x, size.rows, operands.b, {k, column, depth, columns}, k > 0 ? FloatRows{sumValues, columns} : totals, ahead});
    if (k > 0) std::transform(totalValues, totalValues + count, sumValues, totalValues, std::plus());
  }
  narrowMatrix(totals, size.rows, columns, operands.c.from(0, column));
}

void multiplyBFloatStrip(const ProductSize& size, const ProductOperands& operands, int64_t column, int64_t columns) {
  alignas(kCacheLine) float sumValues[kBFloatRowsSums];
  const FloatRows sums{sumValues, evenPiece(columns, 1, kBFloatColumnUnit)};
  const int64_t words = divideUp(size.depth, 2);
  const FloatBuffer room(size.rows * words);
  const FloatRows pairs = bfloatTiles()->leftPairs(operands.a, size.rows, size.depth, {room.data(), words});
  multiplyBFloatRows({pairs, bfloatTiles()->leastExponent(pairs, size.rows, words), operands.b.codes.from(0, column),
                      size.rows, columns, size.depth, sums});
  if (operands.bias) {
    alignas(kCacheLine) float biasValues[kBFloatRowsSums];
    std::fill_n(biasValues, size.rows * sums.stride, 0.0F);
    widenMatrix(operands.bias.from(0, column), size.rows, columns, {biasValues, sums.stride});
    std::transform(sumValues, sums[size.rows], biasValues, sumValues, std::plus());
  }
  narrowMatrix(sums, size.rows, columns, operands.c.from(0, column));
}

void multiplyByteStrip(const ProductSize& size, const ProductOperands& operands, int64_t column, int64_t columns) {
  alignas(kCacheLine) uint32_t sumValues[kFewByteRowsSums];
  const WordRows sums{sumValues, evenPiece(columns, 1, kIntegerColumnUnit)};
  const LeftWords x(size.rows, wordsOfDepth(operands.a.dtype, size.depth));
  packLeftWords(operands.a, size.rows, size.depth, x.rows());
  multiplyFewWordRows({operands.a.dtype, x.rows(), sums, size.rows, columns, size.depth},
                      operands.b.codes.from(0, column));
  storeSums(sums, size.rows, columns, operands.scaling().from(0, column), operands.c.from(0, column));
}

}  // namespace

void multiplyFewRows(const ProductSize& size, OperandsOf operandsOf) {
  forStrips(size, operandsOf, 2 + size.rows / 2, std::min(kMaxFewRowsColumns, kFewRowsSums / size.rows), multiplyStrip);
}

bool multiplyFewBFloatRows(const ProductSize& size, OperandsOf operandsOf) {
  if (size.rows < kBFloatRowsFrom || size.rows > kFewBFloatRows || size.depth < kBFloatRowsFromDepth) return false;
  const ProductOperands first = operandsOf(0);
  if (pairsFor(first) == nullptr || first.b.codes.rowStride != 1) return false;
  forStrips(size, operandsOf, 2 + size.rows / 4, kBFloatRowsSums / size.rows, multiplyBFloatStrip, kBFloatColumnUnit);
  return true;
}

void multiplyFewByteRows(const ProductSize& size, OperandsOf operandsOf) {
  forStrips(size, operandsOf, 1 + size.rows / 4, kFewByteRowsSums / size.rows, multiplyByteStrip);
}

}  // namespace foothill::backends::cpu
