#pragma once

#include "kernels/cpu/matmul/matrix.h"

// The inner loops of a product of integers of up to 32 bits. Both sides are packed into 32-bit words, which hold as
// many neighbours along the depth as one instruction multiplies. Bytes count as signed, and sums wrap at 32 bits.
namespace foothill::kernels::cpu {

using WordRows = RowsOf<uint32_t>;

// The depth is padded to a multiple of this.
inline constexpr int64_t kIntegerDepthUnit = 16;
// Packed right sides and rows of sums need room for a multiple of this many columns.
inline constexpr int64_t kIntegerColumnUnit = 64;
// A packed row of a left side needs this many words of room before it, and as many after.
inline constexpr int64_t kLeftWordMargin = 16;

// How many words hold kIntegerDepthUnit elements.
int64_t wordsOfDepthUnit(DType dtype);
inline int64_t wordsOfDepth(DType dtype, int64_t depth) {
  return (depth + kIntegerDepthUnit - 1) / kIntegerDepthUnit * wordsOfDepthUnit(dtype);
}

void packLeftWords(const Matrix& a, int64_t rows, int64_t depth, WordRows to);
// Into panels of tileColumns() columns. `panels` is aligned to 64.
void packRightWords(const Matrix& b, int64_t depth, int64_t columns, uint32_t* panels);

// Of a packed left side and a right side of `dtype`.
struct IntegerProduct {
  DType dtype;
  WordRows a;
  WordRows sums;
  int64_t rows;
  int64_t columns;
  int64_t depth;
};

// With `adds`, sums += a b, and else sums = a b.
void multiplyWordTiles(const IntegerProduct& product, const uint32_t* panels, bool adds);
// sums = a b, for bytes that are read where they lie.
void multiplyFewWordRows(const IntegerProduct& product, const Matrix& b);

// What becomes of a sum s: (s + sumBias) * columnScale * rowScale + bias. Any may be absent. sumBias is of the factors'
// dtype or I32. The others are F32, F16 or BF16, and each step with them is rounded to F32.
struct SumScaling {
  Matrix sumBias;
  Matrix columnScale;
  Matrix rowScale;
  Matrix bias;

  SumScaling from(int64_t row, int64_t column) const {
    return {sumBias.from(row, column), columnScale.from(row, column), rowScale.from(row, column),
            bias.from(row, column)};
  }
};

// `to` is F32, F16 or BF16, or an integer type that takes the low bits and only a sumBias.
void storeSums(WordRows sums, int64_t rows, int64_t columns, const SumScaling& scaling, const Matrix& to);

}  // namespace foothill::kernels::cpu
