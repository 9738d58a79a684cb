// Highway includes this once for each target.
#if defined(FOOTHILL_KERNELS_CPU_MATMUL_TILE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_KERNELS_CPU_MATMUL_TILE_INL_H
#undef FOOTHILL_KERNELS_CPU_MATMUL_TILE_INL_H
#else
#define FOOTHILL_KERNELS_CPU_MATMUL_TILE_INL_H
#endif

#include "kernels/cpu/matmul/elements-inl.h"
#include "kernels/cpu/matmul/tiles.h"

// The innermost loop of a packed product, for any arithmetic on lanes. That is a struct with the type `Lane`,
// `first(left row)`, from which a row's sums begin, and `add(sum, left, right)`.
HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {
namespace elements {

// Sums take three quarters of the registers: 12 of 16, or 24 of 32.
inline constexpr int kTileVectors = HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_NEON ? 4 : 2;
inline constexpr int64_t kTileColumns = kTileVectors * kLanes;

// With `narrow(lower, upper)`, two vectors of sums are stored as one.
template <class Arithmetic>
inline constexpr bool kNarrows = requires {
  &Arithmetic::narrow;
};

template <class Arithmetic, int kRows, int kVectors, class Lane = typename Arithmetic::Lane>
HWY_NOINLINE void multiplyTile(RowsOf<Lane> a, RowsOf<const Lane> b, int64_t depth, RowsOf<Lane> c,
                               [[maybe_unused]] bool adds) {
  const hn::ScalableTag<Lane> d;
  using V = hn::Vec<decltype(d)>;
  constexpr int64_t kWidth = hn::MaxLanes(hn::ScalableTag<Lane>());
  constexpr int kStored = kNarrows<Arithmetic> ? kVectors / 2 : kVectors;
  V sums[kRows][kVectors];
  FOOTHILL_UNROLLED for (int row = 0; row < kRows; ++row) {
    FOOTHILL_UNROLLED for (int v = 0; v < kVectors; ++v) sums[row][v] = Arithmetic::first(a[row]);
    FOOTHILL_UNROLLED for (int column = 0; column < kStored * kWidth; column += kCacheLine / sizeof(Lane)) {
      __builtin_prefetch(c[row] + column);
    }
    __builtin_prefetch(c[row] + kStored * kWidth - 1);
  }
  const auto step = [&](int64_t k) HWY_ATTR {
    V right[kVectors];
    FOOTHILL_UNROLLED for (int v = 0; v < kVectors; ++v) right[v] = hn::LoadU(d, b[k] + v * kWidth);
    FOOTHILL_UNROLLED for (int row = 0; row < kRows; ++row) {
      const V left = hn::Set(d, a[row][k]);
      FOOTHILL_UNROLLED for (int v = 0; v < kVectors; ++v) sums[row][v] = Arithmetic::add(sums[row][v], left, right[v]);
    }
  };
  _Pragma("GCC unroll 2") for (int64_t k = 0; k < depth; ++k) step(k);
  FOOTHILL_UNROLLED for (int row = 0; row < kRows; ++row) {
    FOOTHILL_UNROLLED for (int v = 0; v < kStored; ++v) {
      Lane* place = c[row] + v * kWidth;
      if constexpr (kNarrows<Arithmetic>) {
        hn::StoreU(Arithmetic::narrow(sums[row][2 * v], sums[row][2 * v + 1]), d, place);
      } else {
        hn::StoreU(adds ? hn::Add(sums[row][v], hn::LoadU(d, place)) : sums[row][v], d, place);
      }
    }
  }
}

// By the number of rows, less one.
template <class A, int kVectors = kTileVectors>
inline constexpr decltype(&multiplyTile<A, 1, kVectors>) kTiles[kTileRows] = {
    multiplyTile<A, 1, kVectors>, multiplyTile<A, 2, kVectors>, multiplyTile<A, 3, kVectors>,
    multiplyTile<A, 4, kVectors>, multiplyTile<A, 5, kVectors>, multiplyTile<A, 6, kVectors>};

template <class A>
HWY_INLINE auto tileOf(int64_t rows, int64_t vectors) {
  if constexpr (kTileVectors > 2) {
    if (vectors > 2) return (vectors == 3 ? kTiles<A, 3> : kTiles<A, 4>)[rows - 1];
  }
  return (vectors == 1 ? kTiles<A, 1> : kTiles<A, 2>)[rows - 1];
}

template <class A>
void multiplyNarrowTile(const TileProduct& p, int64_t row, int64_t rows, int64_t column) {
  const int64_t columns = p.columns - column;
  const auto tile = tileOf<A>(rows, (columns + kLanes - 1) / kLanes);
  if (columns % kLanes == 0)
    return tile(p.a.from(row, 0), p.b.at(column).constant(), p.depth, p.c.from(row, column), p.adds);
  HWY_ALIGN float sums[kTileRows][kTileColumns];
  tile(p.a.from(row, 0), p.b.at(column).constant(), p.depth, {sums[0], kTileColumns}, false);
  for (int64_t i = 0; i < rows; ++i) {
    float* c = p.c[row + i] + column;
    forLanes(columns, [&](auto d, int64_t j) HWY_ATTR {
      const auto sum = hn::LoadU(d, sums[i] + j);
      hn::StoreU(p.adds ? hn::Add(sum, hn::LoadU(d, c + j)) : sum, d, c + j);
    });
  }
}

// A last tile of very few rows would wait for its own sums.
constexpr int64_t rowsOfNextTile(int64_t left) {
  return left <= kTileRows ? left : std::min(kTileRows, (left + 1) / 2);
}

// A few rows of a stay in the first-level cache while the panels stream past them from the second.
template <class A>
void multiplyTilesWith(const TileProduct& p) {
  for (int64_t row = 0, rows = 0; row < p.rows; row += rows) {
    rows = rowsOfNextTile(p.rows - row);
    const int64_t nextEnd = std::min(row + rows + kTileRows, p.rows);
    int64_t column = 0;
    for (int64_t next = row + rows; column + kTileColumns <= p.columns; column += kTileColumns, ++next) {
      if (next < nextEnd && p.columns > kTileColumns) {
        prefetchToSecondLevel(reinterpret_cast<const std::byte*>(p.a[next]), p.depth * int64_t{sizeof(float)});
      }
      kTiles<A>[rows - 1](p.a.from(row, 0), p.b.at(column).constant(), p.depth, p.c.from(row, column), p.adds);
    }
    if (column < p.columns) multiplyNarrowTile<A>(p, row, rows, column);
  }
}

}  // namespace elements
}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
