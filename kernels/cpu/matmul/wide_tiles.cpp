#include "kernels/cpu/matmul/wide_tiles.h"

#include "kernels/cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/matmul/wide_tiles.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/matmul/tile-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {
namespace {

using namespace elements;

// Integers wrap, so their signs do not matter.
template <class T>
struct WideArithmetic {
  using Lane = T;
  using V = hn::Vec<hn::ScalableTag<T>>;
  static HWY_INLINE V first(const T* /*left*/) { return hn::Zero(hn::ScalableTag<T>()); }
  static HWY_INLINE V add(V sum, V left, V right) {
    if constexpr (std::is_integral_v<T>) {
      return hn::Add(sum, product(left, right));
    } else {
      return hn::MulAdd(left, right, sum);
    }
  }
};

template <class T>
void multiplyTilesOf(const WideTiles& p) {
  constexpr int64_t kSize = sizeof(T);
  constexpr int64_t kColumns = kTileColumns / 2;
  constexpr int kVectors = kColumns / hn::MaxLanes(hn::ScalableTag<T>());
  const RowsOf<T> a{reinterpret_cast<T*>(p.a.data), p.a.stride / kSize},
      c{reinterpret_cast<T*>(p.c.data), p.c.stride / kSize};
  for (int64_t row = 0; row < p.rows; row += kTileRows) {
    const auto tile = kTiles<WideArithmetic<T>, kVectors>[std::min(kTileRows, p.rows - row) - 1];
    for (int64_t column = 0; column < p.columns; column += kColumns) {
      tile(a.from(row, 0), {reinterpret_cast<const T*>(p.panels) + column * p.depth, kColumns}, p.depth,
           c.from(row, column), true);
    }
  }
}

void multiplyAllWideTiles(const WideTiles& p) {
  p.dtype == DType::kF64 ? multiplyTilesOf<double>(p) : multiplyTilesOf<uint64_t>(p);
}

void scalePanel(double* panel, int64_t count, double factor) {
  const hn::ScalableTag<double> d;
  for (double* const end = panel + count; panel < end; panel += hn::MaxLanes(d))
    hn::StoreU(hn::Mul(hn::LoadU(d, panel), hn::Set(d, factor)), d, panel);
}

}  // namespace
}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::kernels::cpu {

void multiplyWideTiles(const WideTiles& product) { FOOTHILL_DISPATCH(multiplyAllWideTiles)(product); }

void scaleDoubles(double* panel, int64_t count, double factor) { FOOTHILL_DISPATCH(scalePanel)(panel, count, factor); }

}  // namespace foothill::kernels::cpu
#endif
