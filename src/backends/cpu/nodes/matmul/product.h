#pragma once

#include <foothill/nodes.h>

#include "backends/cpu/loop/view.h"
#include "backends/cpu/nodes/matmul/float_buffer.h"
#include "base/function_ref.h"
#include "kernels/cpu/matmul/bfloat_tiles.h"
#include "kernels/cpu/matmul/integers.h"
#include "kernels/cpu/matmul/tiles.h"

// The loops around the kernels of a product. They use threads, and give the same bits at any thread count.
namespace foothill::backends::cpu {

// `count` independent products of [rows, depth] by [depth, columns]. None of these is 0.
struct ProductSize {
  int64_t count;
  int64_t rows;
  int64_t columns;
  int64_t depth;

  int64_t multiplyAdds() const {
    return saturatedProduct(saturatedProduct(count, rows), saturatedProduct(columns, depth));
  }
};

// c = a b + bias. Each is F32, F16 or BF16, with any strides; only b may be quantised. bias may be absent, or c itself.
struct ProductOperands {
  Matrix a;
  Weights b;
  Matrix bias;
  Matrix c;
  // Where a and b are integers, these and bias are applied as SumScaling says.
  Matrix sumBias;
  Matrix columnScale;
  Matrix rowScale;

  SumScaling scaling() const { return {sumBias, columnScale, rowScale, bias}; }
};

// Null unless both sides are BF16, and the processor multiplies that.
inline const BFloatTiles* pairsFor(const ProductOperands& p) {
  return p.a.dtype == DType::kBF16 && p.b.codes.dtype == DType::kBF16 ? bfloatTiles() : nullptr;
}

// The operands of product number `item`.
using OperandsOf = FunctionRef<ProductOperands(int64_t item)>;
// Writes a block of the right side of product number `item`, as packPanels does.
using PackBlock = FunctionRef<void(int64_t item, const WeightBlock& block, const Panels& to)>;

// Picks the loops for these operands, whose dtypes and strides all products share, and returns their name. Sides of
// F64, or of one integer type, are taken too.
const char* multiply(ProductSize size, OperandsOf operandsOf);

void multiplyPacked(const ProductSize& size, OperandsOf operandsOf);
// If so, they are worth it for fewer rows.
bool tilesNeedNoWidening(const ProductOperands& operands);
// For a right side that is no matrix in memory, such as the patches of an image. The operands' b is not read.
void multiplyPacked(const ProductSize& size, OperandsOf operandsOf, PackBlock pack);

// For at most kFewRows rows.
void multiplyFewRows(const ProductSize& size, OperandsOf operandsOf);

// For up to kFewBFloatRows rows. False, with nothing done, if that does not suit the operands.
bool multiplyFewBFloatRows(const ProductSize& size, OperandsOf operandsOf);

// For quantised weights, in integers. Returns null, perhaps with c written, if that does not suit the operands or their
// values, and else the name of its loops.
const char* multiplyInFixedPoint(const ProductSize& size, const ProductOperands& operands);

// For two or more products of F16, BF16 or F32 that are evenly spaced and have no bias.
void multiplyTiny(const ProductSize& size, OperandsOf operandsOf);

// For F64 and 64-bit integers.
void multiplyPackedWide(const ProductSize& size, OperandsOf operandsOf);

// For integers of up to 32 bits, and for at most kFewRows rows of bytes.
void multiplyPackedIntegers(const ProductSize& size, OperandsOf operandsOf);
void multiplyFewByteRows(const ProductSize& size, OperandsOf operandsOf);

// Room for rows of a left side of integers, as packLeftWords needs it.
class LeftWords {
 public:
  LeftWords(int64_t rows, int64_t words)
      : stride_(wholeLines(words * 4) / 4 + 2 * kLeftWordMargin), buffer_(rows * stride_) {}
  WordRows rows() const { return {buffer_.data() + kLeftWordMargin, stride_}; }

 private:
  int64_t stride_;
  AlignedBuffer<uint32_t> buffer_;
};

// The length, a multiple of `unit`, of `pieces` nearly equal pieces of `extent`. Fewer of them may then be needed.
constexpr int64_t evenPiece(int64_t extent, int64_t pieces, int64_t unit) {
  return divideUp(divideUp(extent, pieces), unit) * unit;
}

// The matrix on the last two axes of a view, or on as many of them as it has.
inline Matrix matrixOf(const View& view) {
  const int rank = view.shape.size();
  const auto strideOf = [&](int axis) { return axis < 0 || view.shape[axis] == 1 ? 0 : view.strides[axis]; };
  return {view.data, view.dtype, strideOf(rank - 2), strideOf(rank - 1)};
}
inline Matrix matrixOf(const View* optional) { return optional != nullptr ? matrixOf(*optional) : Matrix(); }

// Pairs of codes are read only where their bytes are consecutive along the pairs.
inline bool readsInPlace(const Matrix& bytes, int64_t pairs) {
  return pairs == FOOTHILL_PAIRS_NONE || (pairs == FOOTHILL_PAIRS_DOWN ? bytes.rowStride : bytes.columnStride) == 1;
}

// The codes that such bytes hold.
inline Matrix codesIn(const Matrix& bytes, int64_t pairs) {
  if (pairs == FOOTHILL_PAIRS_NONE) return bytes;
  if (pairs == FOOTHILL_PAIRS_DOWN) return {bytes.data, DType::kI4, 1, 2 * bytes.columnStride};
  return {bytes.data, DType::kI4, 2 * bytes.rowStride, 1};
}

}  // namespace foothill::backends::cpu
