// Packed products of floating sides. They are widened to F32, or stay BF16 if both are and the processor multiplies
// that.
#include <algorithm>

#include "backends/cpu/nodes/matmul/tasks.h"
#include "kernels/cpu/matmul/bfloat_tiles.h"

namespace foothill::backends::cpu {
namespace {

// With so few rows that a packed block would be used once, pieces of this size are packed into the first-level cache.
constexpr int64_t kThinPieceWords = 6 << 10;

// Narrower panels would read a single line of each row.
bool tilesReadInPlace(const Matrix& b) {
  return b.dtype == DType::kF32 && b.columnStride == 1 && tileColumns() == kMaxWidenedColumns;
}

// What a task has ready of both sides. Depths are in elements.
class Sides {
 public:
  // Rows of a are a cache line longer than they need be, so that they fall in different sets of the cache.
  Sides(const BFloatTiles* pairs, int64_t rows, int64_t words, int64_t columns)
      : pairs_(pairs),
        leftStride_(evenPiece(words, 1, 16) + 16),
        leftRoom_(rows * leftStride_),
        rightRoom_(words * columns) {}

  int64_t perWord() const { return pairs_ != nullptr ? 2 : 1; }

  void takeLeft(const Matrix& a, int64_t rows, int64_t depth) {
    const FloatRows room{leftRoom_.data(), leftStride_};
    if (pairs_ != nullptr) {
      left_ = pairs_->leftPairs(a, rows, depth, room);
      leastOfLeft_ = pairs_->leastExponent(left_, rows, wordsOf(depth));
    } else if (left_ = asFloatRows(a); left_.data == nullptr) {
      widenMatrix(a, rows, depth, left_ = room);
    }
  }

  // For the caller to fill.
  const Panels& rightOfDepth(int64_t depth) { return right_ = {rightRoom_.data(), wordsOf(depth), width_}; }

  void takeRight(const Weights& b, const WeightBlock& block) {
    rightOfDepth(block.depth);
    const FloatRows direct = asFloatRows(b.codes.from(block.row, block.column));
    // Many rows that lie far apart would share too few sets of the caches.
    const bool stays = block.depth * width_ <= kThinPieceWords || direct.stride <= 2 * width_;
    if (direct.data != nullptr && stays && block.columns <= width_ && block.columns % kWholeTileColumns == 0) {
      right_ = {direct.data, block.depth, direct.stride};
      return;
    }
    if (block.columns % kWholeTileColumns != 0) right_.padAfter(block.columns);
    if (pairs_ == nullptr) return widenIntoPanels(b, block, right_);
    leastOfRight_ = pairs_->pairIntoPanels(b.codes.from(block.row, block.column), block.depth, block.columns, right_);
  }

  // The part of the left side that begins at column k, times the right side.
  void multiply(int64_t k, int64_t rows, int64_t columns, FloatRows sums, bool adds) const {
    const TileProduct product{left_.from(0, wordsOf(k)), right_, sums, rows, columns, right_.depth, adds};
    pairs_ != nullptr ? pairs_->multiply(product, leastOfLeft_, leastOfRight_) : multiplyTiles(product);
  }

  bool multiplyInto(int64_t rows, int64_t columns, const Matrix& c) const {
    return pairs_ != nullptr && pairs_->multiplyInto({left_, right_, {}, rows, columns, right_.depth, false},
                                                     leastOfLeft_, leastOfRight_, c);
  }

 private:
  int64_t wordsOf(int64_t depth) const { return pairs_ != nullptr ? (depth + 1) / 2 : depth; }

  const BFloatTiles* pairs_;
  int64_t leftStride_;
  FloatBuffer leftRoom_;
  FloatBuffer rightRoom_;
  FloatRows left_{};
  int64_t width_ = tileColumns();
  Panels right_{};
  LeastExponent leastOfLeft_ = 0;
  LeastExponent leastOfRight_ = 0;
};

class FloatWorker {
 public:
  // Without `pack`, the right side is the operands' own.
  FloatWorker(const ProductSize& size, const PackedBlocking& blocking, const BFloatTiles* pairs, bool thin,
              const PackBlock* pack)
      : size_(size),
        blocking_(blocking),
        pack_(pack),
        thin_(thin),
        sides_(pairs, std::min(blocking.rows, kWidenedRows), blocking.depth, thin_ ? blocking.width : blocking.columns),
        slab_(blocking.depth * sides_.perWord()) {}

  void run(int64_t item, const ProductOperands& p, int64_t row, int64_t column) {
    const int64_t rows = std::min(blocking_.rows, size_.rows - row);
    const int64_t columns = std::min(blocking_.columns, size_.columns - column);
    const Matrix c = p.c.from(row, column);
    const FloatRows direct = asFloatRows(c);
    const bool oneSlab = slab_ >= size_.depth;
    const int64_t sumStride = blocking_.columns + 16;
    if (direct.data == nullptr && sums_.data() == nullptr) {
      sums_ = FloatBuffer((oneSlab ? std::min(blocking_.rows, kWidenedRows) : blocking_.rows) * sumStride);
    }

    for (int64_t k = 0; k < size_.depth; k += slab_) {
      const WeightBlock block{k, column, std::min(slab_, size_.depth - k), columns};
      if (pack_ != nullptr) {
        (*pack_)(item, block, sides_.rightOfDepth(block.depth));
      } else if (!thin_) {
        sides_.takeRight(p.b, block);
      }
      for (int64_t i = 0; i < rows; i += kWidenedRows) {
        const int64_t count = std::min(kWidenedRows, rows - i);
        const FloatRows sums =
            direct.data != nullptr ? direct.from(i, 0) : FloatRows{sums_.data(), sumStride}.from(oneSlab ? 0 : i, 0);
        if (k == 0 && p.bias) widenMatrix(p.bias.from(row + i, column), count, columns, sums);
        sides_.takeLeft(p.a.from(row + i, k), count, block.depth);
        if (oneSlab && !thin_ && !p.bias && sides_.multiplyInto(count, columns, c.from(i, 0))) continue;
        if (thin_) {
          multiplyInPieces(p.b, block, count, sums, k > 0 || p.bias);
        } else {
          sides_.multiply(0, count, columns, sums, k > 0 || p.bias);
        }
        if (direct.data == nullptr && k + block.depth == size_.depth) narrowMatrix(sums, count, columns, c.from(i, 0));
      }
    }
  }

 private:
  void multiplyInPieces(const Weights& b, const WeightBlock& block, int64_t rows, FloatRows sums, bool adds) {
    const int64_t width = blocking_.width;
    const int64_t length =
        evenPiece(block.depth, divideUp(block.depth, kThinPieceWords / width * sides_.perWord()), 32);
    for (int64_t column = 0; column < block.columns; column += width) {
      for (int64_t k = 0; k < block.depth; k += length) {
        const WeightBlock piece{block.row + k, block.column + column, std::min(length, block.depth - k),
                                std::min(width, block.columns - column)};
        sides_.takeRight(b, piece);
        sides_.multiply(k, rows, piece.columns, sums.from(0, column), adds || k > 0);
      }
    }
  }

  const ProductSize& size_;
  const PackedBlocking& blocking_;
  const PackBlock* pack_;
  bool thin_;
  Sides sides_;
  int64_t slab_;
  FloatBuffer sums_{0};  // for a result that is not rows of F32
};

}  // namespace

bool tilesNeedNoWidening(const ProductOperands& operands) {
  return pairsFor(operands) != nullptr || tilesReadInPlace(operands.b.codes);
}

void multiplyPacked(const ProductSize& size, OperandsOf operandsOf, PackBlock pack) {
  forPackedTasks(size, operandsOf,
                 [&](const PackedBlocking& blocking) { return FloatWorker(size, blocking, nullptr, false, &pack); });
}

void multiplyPacked(const ProductSize& size, OperandsOf operandsOf) {
  const ProductOperands first = operandsOf(0);
  const BFloatTiles* pairs = pairsFor(first);
  // Rows that must be converted are better read to their ends.
  const bool small = size.depth * size.columns <= kThinPieceWords;
  const bool thin =
      size.rows <= kWidenedRows && !small && (first.b.codes.columnStride != 1 || tilesReadInPlace(first.b.codes));
  forPackedTasks({size.count, size.rows, size.columns, pairs != nullptr ? divideUp(size.depth, 2) : size.depth},
                 operandsOf,
                 [&](const PackedBlocking& blocking) { return FloatWorker(size, blocking, pairs, thin, nullptr); });
}

}  // namespace foothill::backends::cpu
