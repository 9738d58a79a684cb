// Products with quantised weights whose left side is turned into fixed point. Infinities and NaN, wherever they come
// from, are left to the loops in F32.
#include "kernels/cpu/matmul/fixed_point.h"

#include <atomic>

#include "backends/cpu/nodes/matmul/tasks.h"

namespace foothill::backends::cpu {
namespace {

// Each row unpacks the codes again, so more are better served by tiles.
constexpr int64_t kMostRowsOfDots = 2;
constexpr int64_t kMostColumnsOfDots = 2048;
constexpr size_t kDotRowsBytes = 32 << 10;
// The sums of these tiles are in memory anyway, so only the size of a panel limits a slab.
constexpr int64_t kFixedSlabWords = 1024;
// The left side is converted in bands of about this many elements.
constexpr int64_t kFixedBandElements = 4 << 20;
// Converting an element takes as long as moving this many bytes.
constexpr int64_t kBytesPerFixedElement = 8;

// Nothing hides a rounding from a result of F32.
bool mustBeExact(const ProductOperands& p) { return p.c.dtype == DType::kF32; }

class FixedLeft {
 public:
  FixedLeft(int64_t rows, int64_t depth)
      : depth_(depth), words_(rows * wordStride()), steps_(rows * runsOf(depth)), remainders_(rows) {}

  FixedRows rows() { return {{words_.data(), wordStride()}, {steps_.data(), runsOf(depth_)}, remainders_.data()}; }

  bool fill(const ProductOperands& p, int64_t count) {
    const int64_t padded = runsOf(depth_) * kRun;
    // Several rows at once repay the transposing of a left side that needs it.
    const int64_t together = p.a.columnStride == 1 ? 1 : std::min<int64_t>(count, 16);
    std::atomic<bool> suits = true;
    forRanges(divideUp(count, together), count * depth_ * kBytesPerFixedElement, [&](int64_t begin, int64_t end) {
      const FloatBuffer buffer(together * padded);
      const FloatRows values{buffer.data(), padded};
      std::fill(values[0], values[together], 0.0F);
      for (int64_t first = begin * together; first < std::min(count, end * together); first += together) {
        const int64_t some = std::min(together, count - first);
        widenMatrix(p.a.from(first, 0), some, depth_, values);
        for (int64_t i = 0; i < some; ++i) {
          if (!toFixedPoint(values[i], runsOf(depth_), p.b.codes.dtype, mustBeExact(p), rows().from(first + i))) {
            suits = false;
          }
        }
      }
    });
    return suits;
  }

 private:
  // An odd number of lines, so that rows fall in different sets of the cache.
  int64_t wordStride() const { return (runsOf(depth_) | 1) * kRunWords; }

  int64_t depth_;
  AlignedBuffer<uint32_t> words_;
  FloatBuffer steps_;
  std::vector<std::vector<Remainder>> remainders_;
};

void beginSums(const Matrix& bias, int64_t rows, int64_t columns, FloatRows sums) {
  std::fill(sums[0], sums[rows], 0.0F);
  if (bias) widenMatrix(bias, rows, columns, sums);
}

void endSums(FloatRows sums, int64_t rows, int64_t columns, const Matrix& c, std::atomic<bool>& finite) {
  if (!allFinite(sums, rows, columns)) finite = false;
  narrowMatrix(sums, rows, columns, c);
}

// Each task converts the rows for itself, which is quicker than fetching them from another core.
void multiplyStripByDots(const ProductSize& size, const ProductOperands& p, int64_t begin, int64_t end,
                         std::atomic<bool>& suits) {
  // Decoding makes hundreds of such calls for each token, so the heap would show.
  alignas(kCacheLine) std::byte room[kDotRowsBytes];
  std::pmr::monotonic_buffer_resource memory(room, sizeof room, std::pmr::new_delete_resource());
  const int64_t runs = runsOf(size.depth);
  std::pmr::vector<float> values(runs * kRun, &memory), steps(runs, &memory);
  std::pmr::vector<uint32_t> words(runs * kRunWords, &memory);
  std::vector<Remainder> remainders;
  const FixedRows left{{words.data(), 0}, {steps.data(), 0}, &remainders};
  std::pmr::vector<DotRow> x(&memory);
  for (int64_t row = 0; row < size.rows; ++row) {
    widenMatrix(p.a.from(row, 0), 1, size.depth, {values.data(), 0});
    if (!toFixedPoint(values.data(), runs, p.b.codes.dtype, mustBeExact(p), left)) return suits.store(false);
    x.push_back({std::pmr::vector<DotLine>(&memory), 2 * machine().lookahead.alone});
    arrangeForDots(left, p.b, size.depth, x.back());
  }

  // Later rows find these columns' codes in the cache.
  const int64_t fitting = size.rows == 1 ? kMostColumnsOfDots : machine().panelBytes / size.depth;
  const int64_t width = std::clamp(fitting / kStripUnit * kStripUnit, kStripUnit, kMostColumnsOfDots);
  alignas(kCacheLine) float totals[kMostColumnsOfDots];
  for (int64_t column = begin; column < end; column += width) {
    const int64_t columns = std::min(width, end - column);
    const FloatRows sums{totals, evenPiece(columns, 1, 4)};
    for (int64_t row = 0; row < size.rows; ++row) {
      beginSums(p.bias.from(row, column), 1, columns, sums);
      addFixedDots(x[row], p.b, {0, column, size.depth, columns}, totals);
      endSums(sums, 1, columns, p.c.from(row, column), suits);
    }
  }
}

bool multiplyByDots(const ProductSize& size, const ProductOperands& p) {
  const int64_t bytes = saturatedProduct(size.columns * size.depth, 1 + size.rows);
  const int64_t strips = evenPiece(divideUp(size.columns, kMostColumnsOfDots), 1, threadsFor(bytes));
  // Strips of a 16-bit result share no cache line.
  const int64_t width = evenPiece(size.columns, strips, kCacheLine / 2);
  std::atomic<bool> suits = true;
  // The copies spare another core a chain of misses.
  forRanges(divideUp(size.columns, width), bytes, [size, p, width, &suits](int64_t begin, int64_t end) {
    multiplyStripByDots(size, p, begin * width, std::min(end * width, size.columns), suits);
  });
  return suits;
}

class FixedWorker {
 public:
  FixedWorker(const ProductSize& size, const PackedBlocking& blocking, const FixedRows& x, std::atomic<bool>& finite)
      : size_(size),
        blocking_(blocking),
        x_(x),
        finite_(finite),
        slab_(blocking.depth / kRunWords * kRun),
        panels_(runsOf(slab_) * kRowsOfPackedRun * blocking.columns),
        sums_((slab_ < size.depth ? blocking.rows : kTileRows) * sumStride()) {}

  void run(int64_t /*item*/, const ProductOperands& p, int64_t row, int64_t column) {
    const int64_t rows = std::min(blocking_.rows, size_.rows - row);
    const int64_t columns = std::min(blocking_.columns, size_.columns - column);
    for (int64_t k = 0; k < size_.depth; k += slab_) {
      const WeightBlock block{k, column, std::min(slab_, size_.depth - k), columns};
      packCodes(p.b, block, panels_.data());
      for (int64_t i = 0; i < rows; i += kTileRows) {
        const int64_t count = std::min(kTileRows, rows - i);
        const FloatRows sums = FloatRows{sums_.data(), sumStride()}.from(slab_ < size_.depth ? i : 0, 0);
        if (k == 0) beginSums(p.bias.from(row + i, column), count, columns, sums);
        addFixedTiles(x_.from(row + i), count, block, panels_.data(), sums);
        if (k + block.depth == size_.depth) endSums(sums, count, columns, p.c.from(row + i, column), finite_);
      }
    }
  }

 private:
  int64_t sumStride() const { return blocking_.columns + 16; }

  const ProductSize& size_;
  const PackedBlocking& blocking_;
  FixedRows x_;
  std::atomic<bool>& finite_;
  int64_t slab_;
  AlignedBuffer<uint32_t> panels_;
  FloatBuffer sums_;
};

bool multiplyByTiles(const ProductSize& size, const ProductOperands& whole) {
  const int64_t most = std::max(kMostRowsOfTask, kFixedBandElements / size.depth);
  const int64_t bandRows = evenPiece(size.rows, divideUp(size.rows, most), kTileRows);
  FixedLeft left(bandRows, size.depth);
  std::atomic<bool> finite = true;
  for (int64_t row = 0; row < size.rows && finite; row += bandRows) {
    const ProductSize band{1, std::min(bandRows, size.rows - row), size.columns, size.depth};
    const ProductOperands p{whole.a.from(row, 0), whole.b, whole.bias.from(row, 0), whole.c.from(row, 0)};
    if (!left.fill(p, band.rows)) return false;
    forPackedTasks(
        {1, band.rows, band.columns, runsOf(band.depth) * kRunWords}, [&](int64_t /*item*/) { return p; },
        [&](const PackedBlocking& blocking) { return FixedWorker(band, blocking, left.rows(), finite); },
        kFixedSlabWords);
  }
  return finite;
}

}  // namespace

const char* multiplyInFixedPoint(const ProductSize& size, const ProductOperands& operands) {
  const Weights& w = operands.b;
  const bool wholeRuns = w.group % kRun == 0 || w.group >= size.depth;
  if (w.offset || !wholeRuns || operands.bias.data == operands.c.data) return nullptr;

  const bool alongDepth = w.codes.rowStride == 1;
  const bool tiles = fixedTilesPay() && !mustBeExact(operands) && size.rows > (alongDepth ? kMostRowsOfDots : kFewRows);
  if (tiles) return multiplyByTiles(size, operands) ? "packed in fixed point" : nullptr;
  const bool dots = alongDepth && size.rows <= kFewRows && divideUp(size.depth, w.group) <= kMaxDotGroups;
  return dots && multiplyByDots(size, operands) ? "few rows in fixed point" : nullptr;
}

}  // namespace foothill::backends::cpu
