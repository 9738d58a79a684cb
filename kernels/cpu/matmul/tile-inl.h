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

template <class Arithmetic, int kRows, int kVectors, class Lane = typename Arithmetic::Lane>
HWY_NOINLINE void multiplyTile(RowsOf<Lane> a, const Lane* b, int64_t depth, RowsOf<Lane> c, bool adds) {
  const hn::ScalableTag<Lane> d;
  using V = hn::Vec<decltype(d)>;
  constexpr int64_t kWidth = hn::MaxLanes(hn::ScalableTag<Lane>());
  constexpr int64_t kPanelWidth = kTileColumns * sizeof(float) / sizeof(Lane);
  V sums[kRows][kVectors];
  FOOTHILL_UNROLLED for (int row = 0; row < kRows; ++row) {
    FOOTHILL_UNROLLED for (int v = 0; v < kVectors; ++v) sums[row][v] = Arithmetic::first(a[row]);
    FOOTHILL_UNROLLED for (int column = 0; column < kVectors * kWidth; column += kCacheLine / sizeof(Lane)) {
      __builtin_prefetch(c[row] + column);
    }
    __builtin_prefetch(c[row] + kVectors * kWidth - 1);
  }
  const auto step = [&](int64_t k) HWY_ATTR {
    V right[kVectors];
    FOOTHILL_UNROLLED for (int v = 0; v < kVectors; ++v) right[v] = hn::Load(d, b + k * kPanelWidth + v * kWidth);
    FOOTHILL_UNROLLED for (int row = 0; row < kRows; ++row) {
      const V left = hn::Set(d, a[row][k]);
      FOOTHILL_UNROLLED for (int v = 0; v < kVectors; ++v) sums[row][v] = Arithmetic::add(sums[row][v], left, right[v]);
    }
  };
  _Pragma("GCC unroll 2") for (int64_t k = 0; k < depth; ++k) step(k);
  FOOTHILL_UNROLLED for (int row = 0; row < kRows; ++row) {
    FOOTHILL_UNROLLED for (int v = 0; v < kVectors; ++v) {
      Lane* place = c[row] + v * kWidth;
      hn::StoreU(adds ? hn::Add(sums[row][v], hn::LoadU(d, place)) : sums[row][v], d, place);
    }
  }
}

// By the number of rows, less one.
template <class A, int kVectors = kTileVectors>
inline constexpr decltype(&multiplyTile<A, 1, kVectors>) kTiles[kTileRows] = {
    multiplyTile<A, 1, kVectors>, multiplyTile<A, 2, kVectors>, multiplyTile<A, 3, kVectors>,
    multiplyTile<A, 4, kVectors>, multiplyTile<A, 5, kVectors>, multiplyTile<A, 6, kVectors>};

}  // namespace elements
}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
