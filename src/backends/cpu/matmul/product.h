#pragma once

#include "backends/cpu/view.h"
#include "base/function_ref.h"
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
};

// The operands of product number `item`.
using OperandsOf = FunctionRef<ProductOperands(int64_t item)>;
// Writes a block of the right side of product number `item`, as packPanels does.
using PackBlock = FunctionRef<void(int64_t item, const WeightBlock& block, const Panels& to)>;

void multiplyPacked(const ProductSize& size, OperandsOf operandsOf);
// For a right side that is no matrix in memory, such as the patches of an image. The operands' b is not read.
void multiplyPacked(const ProductSize& size, OperandsOf operandsOf, PackBlock pack);

// For at most kFewRows rows.
void multiplyFewRows(const ProductSize& size, OperandsOf operandsOf);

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

}  // namespace foothill::backends::cpu
