#include "kernels/cpu/matmul/bfloat_rows.h"

#include "kernels/cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/matmul/bfloat_rows.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/matmul/bfloat-inl.h"

#if HWY_TARGET == HWY_AVX3
HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {
namespace {

using namespace elements;

constexpr int kDotRows = 4;
constexpr int64_t kDotBytesAhead = 8192;

// The columns that are being multiplied. Each group of rows fetches its share of some later ones, so that memory is
// kept busy throughout.
struct DotColumns {
  const std::byte* source[kBFloatColumnUnit];
  int64_t fetched;
  int64_t fetchStep;
};

// The first group of rows also looks at the weights' exponents.
template <class Arithmetic, bool kFirst, int kRows>
HWY_INLINE void storeDots(FloatRows left, DotColumns& columns, int64_t depth, Least& least, FloatRows sums) {
  const Floats d;
  Vector dots[kRows][kBFloatColumnUnit];
  FOOTHILL_UNROLLED for (int row = 0; row < kRows; ++row) {
    FOOTHILL_UNROLLED for (Vector& dot : dots[row]) dot = hn::Zero(d);
  }
  const auto step = [&](int64_t k, const auto& load) HWY_ATTR {
    Vector pairs[kRows];
    FOOTHILL_UNROLLED for (int row = 0; row < kRows; ++row) pairs[row] = load(left[row] + k / 2);
    FOOTHILL_UNROLLED for (int i = 0; i < kBFloatColumnUnit; ++i) {
      __builtin_prefetch(columns.source[i] + columns.fetched);
      const Vector right = load(BrainHalves::at(columns.source[i], k));
      if constexpr (kFirst) least.see(right);
      FOOTHILL_UNROLLED for (int row = 0; row < kRows; ++row) dots[row][i] =
          Arithmetic::add(dots[row][i], pairs[row], right);
    }
    columns.fetched += columns.fetchStep;
  };
  int64_t k = 0;
  for (; k + 2 * kLanes <= depth; k += 2 * kLanes) {
    step(k, [&](const void* codes) HWY_ATTR { return Singles::load(d, static_cast<const std::byte*>(codes), 0); });
  }
  if (k < depth)
    step(k, [&](const void* codes) HWY_ATTR { return hn::BitCast(d, loadSome(Codes(), codes, depth - k)); });
  const hn::FixedTag<float, kBFloatColumnUnit> four;
  FOOTHILL_UNROLLED for (int row = 0; row < kRows; ++row) hn::StoreU(sumsOfLanes(dots[row]), four, sums[row]);
}

template <class Arithmetic, bool kFirst>
HWY_INLINE void storeRowGroup(const BFloatRows& p, int64_t row, DotColumns& columns, Least& least, FloatRows sums) {
  const FloatRows left = p.pairs.from(row, 0);
  switch (p.rows - row) {
    case 1:
      return storeDots<Arithmetic, kFirst, 1>(left, columns, p.depth, least, sums.from(row, 0));
    case 2:
      return storeDots<Arithmetic, kFirst, 2>(left, columns, p.depth, least, sums.from(row, 0));
    case 3:
      return storeDots<Arithmetic, kFirst, 3>(left, columns, p.depth, least, sums.from(row, 0));
    default:
      return storeDots<Arithmetic, kFirst, kDotRows>(left, columns, p.depth, least, sums.from(row, 0));
  }
}

void multiplyDotColumns(const BFloatRows p) {
  const int64_t pitch = kBFloatColumnUnit * p.weights.columnStride * 2;
  const int64_t groups = (p.rows + kDotRows - 1) / kDotRows;
  const int64_t ahead = (kDotBytesAhead / (kBFloatColumnUnit * p.depth * 2) + 1) * pitch;
  for (int64_t column = 0; column < p.columns; column += kBFloatColumnUnit) {
    DotColumns columns{.fetched = ahead, .fetchStep = (kCacheLine + groups - 1) / groups};
    // The last column stands in for any past the end.
    FOOTHILL_UNROLLED for (int i = 0; i < kBFloatColumnUnit; ++i) {
      columns.source[i] = BrainHalves::at(p.weights.data, std::min(column + i, p.columns - 1) * p.weights.columnStride);
    }
    const FloatRows sums = p.sums.from(0, column);
    Least least;
    storeRowGroup<FlushingDots, true>(p, 0, columns, least, sums);
    if (staysNormal(p.least, least.exponent())) {
      for (int64_t row = kDotRows; row < p.rows; row += kDotRows)
        storeRowGroup<FlushingDots, false>(p, row, columns, least, sums);
    } else {
      for (int64_t row = 0; row < p.rows; ++row)
        storeDots<SplitDots, false, 1>(p.pairs.from(row, 0), columns, p.depth, least, sums.from(row, 0));
    }
  }
}

}  // namespace
}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if HWY_ONCE
namespace foothill::kernels::cpu {

void multiplyBFloatRows([[maybe_unused]] const BFloatRows& product) {
#if HWY_TARGETS & HWY_AVX3
  N_AVX3::multiplyDotColumns(product);
#endif
}

}  // namespace foothill::kernels::cpu
#endif
