// Packed products of integers, and of elements of 64 bits.
#include <algorithm>

#include "backends/cpu/nodes/matmul/tasks.h"
#include "kernels/cpu/matmul/wide_tiles.h"
#include "kernels/cpu/scan.h"

namespace foothill::backends::cpu {
namespace {

class PackedIntegerWorker {
 public:
  PackedIntegerWorker(const ProductSize& size, const PackedBlocking& blocking, DType dtype)
      : size_(size),
        blocking_(blocking),
        slab_(blocking.depth / wordsOfDepthUnit(dtype) * kIntegerDepthUnit),
        columns_(evenPiece(blocking.columns, 1, kIntegerColumnUnit)),
        panels_(blocking.depth * columns_),
        left_(std::min(blocking.rows, kWidenedRows), blocking.depth),
        sums_((slab_ < size.depth ? blocking.rows : std::min(blocking.rows, kWidenedRows)) * sumStride()) {}

  void run(int64_t /*item*/, const ProductOperands& operands, int64_t row, int64_t column) {
    const int64_t rows = std::min(blocking_.rows, size_.rows - row);
    const int64_t columns = std::min(blocking_.columns, size_.columns - column);
    for (int64_t k = 0; k < size_.depth; k += slab_) {
      const int64_t depth = std::min(slab_, size_.depth - k);
      packRightWords(operands.b.codes.from(k, column), depth, columns, panels_.data());
      for (int64_t i = 0; i < rows; i += kWidenedRows) {
        const int64_t count = std::min(kWidenedRows, rows - i);
        const WordRows sums = WordRows{sums_.data(), sumStride()}.from(slab_ < size_.depth ? i : 0, 0);
        packLeftWords(operands.a.from(row + i, k), count, depth, left_.rows());
        multiplyWordTiles({operands.a.dtype, left_.rows(), sums, count, columns, depth}, panels_.data(), k > 0);
        if (k + depth < size_.depth) continue;
        storeSums(sums, count, columns, operands.scaling().from(row + i, column), operands.c.from(row + i, column));
      }
    }
  }

 private:
  int64_t sumStride() const { return columns_ + 16; }

  const ProductSize& size_;
  const PackedBlocking& blocking_;
  int64_t slab_;
  int64_t columns_;
  AlignedBuffer<uint32_t> panels_;
  LeftWords left_;
  AlignedBuffer<uint32_t> sums_;
};

// Elements of 64 bits are two words each and need no converting.
class PackedWideWorker {
 public:
  PackedWideWorker(const ProductSize& size, const PackedBlocking& blocking)
      : size_(size),
        blocking_(blocking),
        slab_(blocking.depth / 2),
        panels_(slab_ * blocking.columns),
        left_(std::min(blocking.rows, kWidenedRows) * (slab_ + 8)),
        sums_(blocking.rows * (blocking.columns + 8)) {}

  void run(int64_t /*item*/, const ProductOperands& operands, int64_t row, int64_t column) {
    const int64_t rows = std::min(blocking_.rows, size_.rows - row);
    const int64_t columns = std::min(blocking_.columns, size_.columns - column), width = blocking_.width / 2;
    const Grid sums = gridOf(sums_.data(), blocking_.columns + 8), left = gridOf(left_.data(), slab_ + 8);
    const Matrix& bias = operands.sumBias ? operands.sumBias : operands.bias;
    std::fill_n(sums_.data(), rows * (blocking_.columns + 8), 0);
    if (bias) move(sums, gridOf(bias.from(row, column)), rows, columns);
    for (int64_t k = 0; k < size_.depth; k += slab_) {
      const int64_t depth = std::min(slab_, size_.depth - k);
      for (int64_t j = 0; j < columns; j += width) {
        uint64_t* const panel = panels_.data() + j * depth;
        if (columns - j < width) std::fill_n(panel, depth * width, 0);
        move(gridOf(panel, width), gridOf(operands.b.codes.from(k, column + j)), depth, std::min(width, columns - j));
      }
      for (int64_t i = 0; i < rows; i += kWidenedRows) {
        const int64_t count = std::min(kWidenedRows, rows - i);
        move(left, gridOf(operands.a.from(row + i, k)), count, depth);
        multiplyWideTiles({operands.a.dtype,
                           {left.data, left.rowStep},
                           reinterpret_cast<std::byte*>(panels_.data()),
                           {sums.from(i, 0).data, sums.rowStep},
                           count,
                           columns,
                           depth});
      }
    }
    copyGrid(gridOf(operands.c.from(row, column)), sums, rows, columns, kSize);
  }

 private:
  static constexpr int kSize = sizeof(uint64_t);

  static Grid gridOf(uint64_t* rows, int64_t stride) {
    return {reinterpret_cast<std::byte*>(rows), stride * kSize, kSize};
  }
  static Grid gridOf(const Matrix& m) { return {m.data, m.rowStride * kSize, m.columnStride * kSize}; }
  static void move(const Grid& to, const Grid& from, int64_t rows, int64_t columns) {
    (from.rowStep == kSize && from.columnStep != kSize ? transposeGrid : copyGrid)(to, from, rows, columns, kSize);
  }

  const ProductSize& size_;
  const PackedBlocking& blocking_;
  int64_t slab_;
  AlignedBuffer<uint64_t> panels_;
  AlignedBuffer<uint64_t> left_;
  AlignedBuffer<uint64_t> sums_;
};

}  // namespace

void multiplyPackedWide(const ProductSize& size, OperandsOf operandsOf) {
  forPackedTasks({size.count, size.rows, size.columns, saturatedProduct(size.depth, 2)}, operandsOf,
                 [&](const PackedBlocking& blocking) { return PackedWideWorker(size, blocking); });
}

void multiplyPackedIntegers(const ProductSize& size, OperandsOf operandsOf) {
  const DType dtype = operandsOf(0).a.dtype;
  forPackedTasks({size.count, size.rows, size.columns, wordsOfDepth(dtype, size.depth)}, operandsOf,
                 [&](const PackedBlocking& blocking) { return PackedIntegerWorker(size, blocking, dtype); });
}

}  // namespace foothill::backends::cpu
