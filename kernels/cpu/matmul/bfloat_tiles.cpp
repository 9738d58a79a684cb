#include "kernels/cpu/matmul/bfloat_tiles.h"

#include <utility>

#include "kernels/cpu/scan.h"
#include "kernels/cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/matmul/bfloat_tiles.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/matmul/bfloat-inl.h"
#include "kernels/cpu/matmul/tile-inl.h"

#if HWY_TARGET == HWY_AVX3
HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {
namespace {

using namespace elements;
LeastExponent leastOf(FloatRows pairs, int64_t rows, int64_t columns) {
  if (pairs.stride == columns) columns *= std::exchange(rows, 1);
  Least even, odd;
  for (int64_t row = 0; row < rows; ++row) {
    int64_t column = 0;
    for (; column + 2 * kLanes <= columns; column += 2 * kLanes) {
      even.see(hn::LoadU(Floats(), pairs[row] + column));
      odd.see(hn::LoadU(Floats(), pairs[row] + column + kLanes));
    }
    for (; column < columns; column += kLanes) {
      even.see(hn::BitCast(Floats(), loadSome(Codes(), pairs[row] + column, 2 * (columns - column))));
    }
  }
  even.see(odd);
  return even.exponent();
}

// The matrix itself, if it is rows of aligned pairs, and else null.
FloatRows asPairs(const Matrix& matrix) {
  if (matrix.dtype != DType::kBF16 || matrix.rowStride % 2 != 0) return {};
  return asFloatRows({matrix.data, DType::kF32, matrix.rowStride / 2, matrix.columnStride});
}

FloatRows leftPairs(const Matrix& a, int64_t rows, int64_t depth, FloatRows room) {
  if (const FloatRows direct = asPairs(a); direct.data != nullptr && depth % 2 == 0) return direct;
  constexpr int kSize = sizeof(uint16_t);
  for (int64_t row = 0; row < rows; ++row) room[row][(depth - 1) / 2] = 0;
  const Grid to{reinterpret_cast<std::byte*>(room.data), room.stride * 2 * kSize, kSize};
  (a.rowStride == 1 && a.columnStride != 1 ? transposeGrid : copyGrid)(
      to, {a.data, a.rowStride * kSize, a.columnStride * kSize}, rows, depth, kSize);
  return room;
}

void pairOneByOne(const Matrix& b, int64_t firstPair, int64_t depth, int64_t columns, FloatRows to) {
  for (int64_t k = 2 * firstPair; k < depth; k += 2) {
    for (int64_t column = 0; column < columns; ++column) {
      uint16_t pair[2] = {};
      std::memcpy(pair, b.from(k, column).data, sizeof pair[0]);
      if (k + 1 < depth) std::memcpy(pair + 1, b.from(k + 1, column).data, sizeof pair[1]);
      std::memcpy(to[k / 2] + column, pair, sizeof pair);
    }
  }
}

LeastExponent pairRows(const Matrix b, int64_t depth, int64_t columns, const Panels to) {
  const hn::Half<Codes> half;
  const hn::RebindToUnsigned<Floats> words;
  Least least;
  for (int64_t k = 0; k < depth; k += 2) {
    const std::byte* lower = BrainHalves::at(b.data, k * b.rowStride);
    const std::byte* upper = k + 1 < depth ? BrainHalves::at(lower, b.rowStride) : lower;
    const auto kept = hn::Set(words, k + 1 < depth ? UINT32_MAX : 0);
    const auto pair = [&](int64_t column, const auto& load) HWY_ATTR {
      prefetchToSecondLevel(
          BrainHalves::at((column & kLanes) == 0 ? lower : upper, column + kPackedRowsAhead * b.rowStride));
      const auto high = hn::ShiftLeft<16>(hn::PromoteTo(words, load(BrainHalves::at(upper, column))));
      const auto pairs = hn::OrAnd(hn::PromoteTo(words, load(BrainHalves::at(lower, column))), high, kept);
      hn::Store(least.see(bitsAs<float>(pairs)), Floats(),
                to.at(column & -kTileColumns)[k / 2] + column % kTileColumns);
    };
    int64_t column = 0;
    for (; column + kLanes <= columns; column += kLanes) {
      pair(column,
           [&](const std::byte* codes) HWY_ATTR { return hn::LoadU(half, reinterpret_cast<const uint16_t*>(codes)); });
    }
    if (column < columns)
      pair(column, [&](const std::byte* codes) HWY_ATTR { return loadSome(half, codes, columns - column); });
  }
  return least.exponent();
}

LeastExponent pairPanel(const Matrix b, int64_t depth, int64_t columns, FloatRows to) {
  Least least;
  const auto load = [&](auto d, int64_t column, int64_t pair) HWY_ATTR {
    const std::byte* source = BrainHalves::at(b.data, column * b.columnStride + 2 * pair);
    __builtin_prefetch(BrainHalves::at(source, kPackedColumnsAhead * b.columnStride), 0, 2);
    const auto pairs = Singles::load(d, source, 0);
    if constexpr (std::is_same_v<decltype(d), Floats>) least.see(pairs);
    return pairs;
  };
  const bool transposed = b.rowStride == 1 && transposeInto(Floats(), depth / 2, columns, to, load);
  pairOneByOne(b, transposed ? depth / 2 : 0, depth, columns, to);
  const int64_t seen = transposed && std::min(depth / 2, columns) >= kLanes ? depth / 2 : 0;
  return std::min(least.exponent(), leastOf(to.from(seen, 0), (depth + 1) / 2 - seen, columns));
}

LeastExponent pairAll(const Matrix& b, int64_t depth, int64_t columns, const Panels& to) {
  if (b.columnStride == 1) return pairRows(b, depth, columns, to);
  LeastExponent least = 256;
  for (int64_t column = 0; column < columns; column += kTileColumns) {
    least =
        std::min(least, pairPanel(b.from(0, column), depth, std::min(kTileColumns, columns - column), to.at(column)));
  }
  return least;
}

struct NarrowingDots : FlushingDots {
  static HWY_INLINE Vector narrow(Vector lower, Vector upper) {
    auto codes = lower.raw;
    asm("vcvtne2ps2bf16 %0, %1, %0" : "+v"(codes) : "v"(upper.raw));
    return Vector{codes};
  }
};

void multiplyAll(const TileProduct& p, LeastExponent left, LeastExponent right) {
  if (staysNormal(left, right)) return multiplyTilesWith<FlushingDots>(p);
  // Each row and panel decide for themselves, so that a sum does not depend on how the threads cut the product.
  for (int64_t column = 0; column < p.columns; column += kTileColumns) {
    const int64_t columns = std::min(kTileColumns, p.columns - column);
    const LeastExponent ofPanel = leastOf(p.b.at(column), p.depth, columns);
    const auto isSafe = [&](int64_t row)
                            HWY_ATTR { return staysNormal(leastOf(p.a.from(row, 0), 1, p.depth), ofPanel); };
    for (int64_t row = 0, end = 0; row < p.rows; row = end) {
      const bool safe = isSafe(row);
      for (++end; end < p.rows && isSafe(end) == safe;) ++end;
      (safe ? multiplyTilesWith<FlushingDots> : multiplyTilesWith<SplitDots>)({p.a.from(row, 0), p.b.from(0, column),
                                                                               p.c.from(row, column), end - row,
                                                                               columns, p.depth, p.adds});
    }
  }
}

bool multiplyInto(const TileProduct& p, LeastExponent left, LeastExponent right, const Matrix& to) {
  const FloatRows c = asPairs(to);
  if (c.data == nullptr || p.columns % (2 * kLanes) != 0 || !staysNormal(left, right)) return false;
  for (int64_t row = 0, rows = 0; row < p.rows; row += rows) {
    rows = rowsOfNextTile(p.rows - row);
    for (int64_t column = 0; column < p.columns; column += kTileColumns) {
      const auto* tiles = column + kTileColumns <= p.columns ? kTiles<NarrowingDots> : kTiles<NarrowingDots, 2>;
      tiles[rows - 1](p.a.from(row, 0), p.b.at(column).constant(), p.depth, c.from(row, column / 2), false);
    }
  }
  return true;
}

}  // namespace
}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace foothill::kernels::cpu {

const BFloatTiles* bfloatTiles() {
#if HWY_TARGETS & HWY_AVX3
  static constexpr BFloatTiles kKernels{N_AVX3::leastOf, N_AVX3::leftPairs, N_AVX3::pairAll, N_AVX3::multiplyAll,
                                        N_AVX3::multiplyInto};
  static const bool kUsable = hasBFloatDots();
  if (kUsable) return &kKernels;
#endif
  return nullptr;
}

}  // namespace foothill::kernels::cpu
#endif
