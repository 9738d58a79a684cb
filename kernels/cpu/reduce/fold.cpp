#include "kernels/cpu/reduce/fold.h"

#include <algorithm>
#include <complex>
#include <cstring>

#include "kernels/cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/reduce/fold.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/matmul/elements-inl.h"
#include "kernels/cpu/reduce/elements-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {
namespace {

// `one` combines elements, and `lanes` vectors. Integers that could overflow arrive as unsigned.
struct Summing {
  template <class T>
  static HWY_INLINE T one(T a, T b) {
    return a + b;
  }
  template <class V>
  static HWY_INLINE V lanes(V a, V b) {
    return hn::Add(a, b);
  }
};

struct Multiplying {
  template <class T>
  static HWY_INLINE T one(T a, T b) {
    return a * b;
  }
  template <class V>
  static HWY_INLINE V lanes(V a, V b) {
    return product(a, b);
  }
};

template <bool kGreatest>
struct Extreme {
  static constexpr bool kIsGreatest = kGreatest;
  template <class T>
  static HWY_INLINE bool beats(T a, T b) {
    return kGreatest ? b < a : a < b;
  }
  template <class T>
  static HWY_INLINE T one(T a, T b) {
    if constexpr (std::is_integral_v<T>) return kGreatest ? std::max(a, b) : std::min(a, b);
    // The lead seldom changes.
    if (HWY_LIKELY(beats(a, b))) return a;
    const hn::CappedTag<T, 1> d;
    return hn::GetLane(lanes(hn::Set(d, a), hn::Set(d, b)));
  }
  template <class V>
  static HWY_INLINE V lanes(V a, V b) {
    if constexpr (std::is_integral_v<LaneOf<V>>) {
      return kGreatest ? hn::Max(a, b) : hn::Min(a, b);
    } else {
      const V winner = hn::IfThenElse(hn::Or(kGreatest ? hn::Gt(a, b) : hn::Lt(a, b), hn::IsNaN(a)), a, b);
      // Equal numbers differ at most in the sign of a zero.
      return hn::IfThenElse(hn::Eq(a, b), kGreatest ? hn::And(a, b) : hn::Or(a, b), winner);
    }
  }
};

constexpr int64_t kFoldUnroll = 4;

// Complex numbers are taken one by one.
template <class T>
constexpr int64_t foldLanes() {
  if constexpr (std::is_arithmetic_v<T>) return kLanesOf<T>;
  return 0;
}

template <class Op, class V>
HWY_INLINE LaneOf<V> foldLanesOf(V v) {
  const hn::DFromV<V> d;
  if constexpr (hn::MaxLanes(d) == 1) {
    return hn::GetLane(v);
  } else {
#if HWY_TARGET != HWY_SCALAR
    const hn::Half<decltype(d)> half;
    return foldLanesOf<Op>(Op::lanes(hn::LowerHalf(half, v), hn::UpperHalf(half, v)));
#endif
  }
}

// How terms are read: as they are, widened to F32, or with NaN replaced.
template <class T>
struct OwnTerms {
  explicit OwnTerms(const FoldTile& /*tile*/) {}
  static constexpr int64_t kSize = sizeof(T);
  static HWY_INLINE T one(const std::byte* line, int64_t place) { return elementAt<T>(line, place); }
  static HWY_INLINE auto vector(const std::byte* line, int64_t place) { return vectorAt<T>(line, place); }
};

template <class Format>
struct HalfTerms {
  explicit HalfTerms(const FoldTile& /*tile*/) {}
  static constexpr int64_t kSize = 2;
  static HWY_INLINE float one(const std::byte* line, int64_t place) {
    return hn::GetLane(Format::load(elements::OneFloat(), line, place));
  }
  static HWY_INLINE auto vector(const std::byte* line, int64_t place) {
    return Format::load(elements::Floats(), line, place);
  }
};

struct TermsWithoutNaN {
  explicit TermsWithoutNaN(const FoldTile& tile) : standIn(elementAt<float>(tile.standIn, 0)) {}
  static constexpr int64_t kSize = sizeof(float);
  HWY_INLINE float one(const std::byte* line, int64_t place) const {
    const auto term = elementAt<float>(line, place);
    return std::isnan(term) ? standIn : term;
  }
  HWY_INLINE auto vector(const std::byte* line, int64_t place) const {
    const auto terms = vectorAt<float>(line, place);
    return hn::IfThenElse(hn::IsNaN(terms), splatLike(terms, standIn), terms);
  }
  float standIn;
};

template <class Op, class T, class Terms>
HWY_INLINE T foldRow(const Terms terms, const std::byte* row, int64_t count) {
  constexpr int64_t kLanes = foldLanes<T>();
  T total = terms.one(row, 0);
  int64_t at = 1;
  if constexpr (kLanes > 0) {
    if (count >= kLanes) {
      auto a = terms.vector(row, 0);
      at = kLanes;
      if (count >= kFoldUnroll * kLanes) {
        auto b = terms.vector(row, kLanes);
        auto c = terms.vector(row, 2 * kLanes);
        auto d = terms.vector(row, 3 * kLanes);
        for (at = kFoldUnroll * kLanes; at + kFoldUnroll * kLanes <= count; at += kFoldUnroll * kLanes) {
          prefetchFourVectors(row + at * Terms::kSize + kFoldAheadBytes, kLanes * Terms::kSize);
          a = Op::lanes(a, terms.vector(row, at));
          b = Op::lanes(b, terms.vector(row, at + kLanes));
          c = Op::lanes(c, terms.vector(row, at + 2 * kLanes));
          d = Op::lanes(d, terms.vector(row, at + 3 * kLanes));
        }
        a = Op::lanes(Op::lanes(a, b), Op::lanes(c, d));
      }
      for (; at + kLanes <= count; at += kLanes) a = Op::lanes(a, terms.vector(row, at));
      if (at == count) return foldLanesOf<Op>(a);
      const auto counted = hn::FirstN(hn::DFromV<decltype(a)>(), static_cast<size_t>(at + kLanes - count));
      return foldLanesOf<Op>(hn::IfThenElse(counted, a, Op::lanes(a, terms.vector(row, count - kLanes))));
    }
  }
  for (; at < count; ++at) total = Op::one(total, terms.one(row, at));
  return total;
}

// The machine's own instruction is right unless there is a NaN, or the result is a zero. Returns 0 for both.
template <bool kGreatest, class T>
HWY_INLINE T quickExtreme(const std::byte* row, int64_t count) {
  constexpr int64_t kLanes = kLanesOf<T>;
  const hn::ScalableTag<T> d;
  const auto better = [](auto a, auto b) HWY_ATTR { return kGreatest ? hn::Max(a, b) : hn::Min(a, b); };
  auto a = vectorAt<T>(row, 0), b = a, total = hn::Zero(d);
  for (int64_t next = 0; next < count; next += 2 * kLanes) {
    const int64_t at = std::min(next, count - 2 * kLanes);
    prefetchLine(row + at * int64_t{sizeof(T)} + kFoldAheadBytes);
    prefetchLine(row + (at + kLanes) * int64_t{sizeof(T)} + kFoldAheadBytes);
    const auto first = vectorAt<T>(row, at), second = vectorAt<T>(row, at + kLanes);
    a = better(a, first);
    b = better(b, second);
    total = hn::Add(total, hn::Add(first, second));  // keeps a NaN
  }
  if (!hn::AllFalse(d, hn::IsNaN(total))) return 0;
  return hn::GetLane(kGreatest ? hn::MaxOfLanes(d, better(a, b)) : hn::MinOfLanes(d, better(a, b)));
}

template <class Op, class T, class Terms = OwnTerms<T>>
void foldEachRow(const FoldTile& tile, std::byte* results, bool fresh) {
  const Terms terms(tile);
  for (int64_t row = 0; row < tile.rows; ++row) {
    const std::byte* const line = tile.data + row * tile.rowStep;
    T total{};
    if constexpr (std::is_floating_point_v<T> && requires { Op::beats(total, total); }) {
      if (tile.columns >= 2 * kLanesOf<T>) total = quickExtreme<Op::kIsGreatest, T>(line, tile.columns);
    }
    if (total == T{}) total = foldRow<Op, T>(terms, line, tile.columns);
    setElement(results, row, fresh ? total : Op::one(elementAt<T>(results, row), total));
  }
}

// Combines kRows rows with the results, or if kFresh puts them in their place.
template <class Op, class T, class Terms, int64_t kRows, bool kFresh>
HWY_INLINE void foldRowsInto(const Terms terms, std::byte* results, const std::byte* rows, int64_t step,
                             int64_t columns) {
  constexpr int64_t kLanes = foldLanes<T>();
  int64_t at = 0;
  if constexpr (kLanes > 0) {
    for (; at + kLanes <= columns; at += kLanes) {
      auto v = terms.vector(rows, at);
#pragma GCC unroll 4
      for (int64_t row = 1; row < kRows; ++row) v = Op::lanes(v, terms.vector(rows + row * step, at));
      setVector(results, at, kFresh ? v : Op::lanes(vectorAt<T>(results, at), v));
    }
  }
  for (; at < columns; ++at) {
    T total = kFresh ? terms.one(rows, at) : elementAt<T>(results, at);
    for (int64_t row = kFresh ? 1 : 0; row < kRows; ++row) total = Op::one(total, terms.one(rows + row * step, at));
    setElement(results, at, total);
  }
}

template <class Op, class T, class Terms = OwnTerms<T>>
void foldEachColumn(const FoldTile& tile, std::byte* results, bool fresh) {
  const Terms terms(tile);
  const auto [data, step, rows, columns, standIn] = tile;
  int64_t row = !fresh ? 0 : rows >= kFoldUnroll ? kFoldUnroll : 1;
  if (row == kFoldUnroll) foldRowsInto<Op, T, Terms, kFoldUnroll, true>(terms, results, data, step, columns);
  if (row == 1) foldRowsInto<Op, T, Terms, 1, true>(terms, results, data, step, columns);
  for (; row + kFoldUnroll <= rows; row += kFoldUnroll) {
    foldRowsInto<Op, T, Terms, kFoldUnroll, false>(terms, results, data + row * step, step, columns);
  }
  for (; row < rows; ++row) foldRowsInto<Op, T, Terms, 1, false>(terms, results, data + row * step, step, columns);
}

// A running sum cannot be added in pairs, so it is kept in a wider type.
template <class Op, class T, class Total>
void foldRunning(const std::byte* in, std::byte* out, int64_t count) {
  Total total = elementAt<T>(in, 0);
  setElement(out, 0, static_cast<T>(total));
  int64_t at = 1;
  if constexpr (std::is_same_v<T, float> && std::is_same_v<Total, double> && HWY_TARGET != HWY_SCALAR) {
    // Conversions are what takes the time, so they are done in vectors.
    const hn::ScalableTag<double> wide;
    const hn::Rebind<float, decltype(wide)> narrow;
    constexpr int64_t kRun = 64;
    for (HWY_ALIGN double run[kRun]; at + kRun <= count; at += kRun) {
      for (int64_t i = 0; i < kRun; i += kLanesOf<double>)
        hn::Store(hn::PromoteTo(wide, vectorAt<float, decltype(narrow)>(in, at + i)), wide, run + i);
#pragma GCC unroll 8
      for (double& each : run) each = total = Op::one(total, each);
      for (int64_t i = 0; i < kRun; i += kLanesOf<double>)
        setVector(out, at + i, hn::DemoteTo(narrow, hn::Load(wide, run + i)));
    }
  }
  for (; at < count; ++at) {
    total = Op::one(total, Total(elementAt<T>(in, at)));
    setElement(out, at, static_cast<T>(total));
  }
}

template <class Op, class T, class Total = T>
constexpr FoldKernels kFold{&foldEachRow<Op, T>,
                            &foldEachColumn<Op, T>,
                            &foldEachColumn<Op, T>,
                            sizeof(T),
                            static_cast<int>(foldLanes<T>() > 0 ? kFoldUnroll * foldLanes<T>() : 1),
                            &foldRunning<Op, T, Total>};

template <class Op, class T>
void foldLeading(const std::byte* in, std::byte* out, std::byte* places, int64_t count) {
  T lead = elementAt<T>(in, 0);
  for (int64_t at = 0, place = 0; at < count; ++at) {
    const T x = elementAt<T>(in, at);
    if (HWY_UNLIKELY(!Op::beats(lead, x))) {
      lead = Op::one(lead, x);
      if (x == lead || std::isnan(x)) place = at;
    }
    setElement(out, at, lead);
    setElement(places, at, place);
  }
}

template <class Op, class T>
constexpr FoldKernels withLeading() {
  FoldKernels kernels = kFold<Op, T>;
  kernels.leading = &foldLeading<Op, T>;
  return kernels;
}

template <class Terms>
FoldKernels sumOf() {
  FoldKernels kernels = kFold<Summing, float, double>;
  kernels.eachRow = &foldEachRow<Summing, float, Terms>;
  kernels.eachColumn = &foldEachColumn<Summing, float, Terms>;
  kernels.running = nullptr;
  return kernels;
}

template <class Op>
FoldKernels arithmeticFold(DType dtype) {
  switch (dtype) {
    case DType::kF32:
      return kFold<Op, float, double>;
    case DType::kF64:
      return kFold<Op, double, long double>;
    case DType::kI32:
      return kFold<Op, uint32_t>;
    case DType::kI64:
    case DType::kU64:
      return kFold<Op, uint64_t>;
    case DType::kC64:
      return kFold<Op, std::complex<float>>;
    case DType::kC128:
      return kFold<Op, std::complex<double>, std::complex<long double>>;
    default:
      return {};
  }
}

template <class Op>
FoldKernels extremeFold(DType dtype) {
  switch (dtype) {
    case DType::kF32:
      return withLeading<Op, float>();
    case DType::kF64:
      return withLeading<Op, double>();
    case DType::kI32:
      return kFold<Op, int32_t>;
    case DType::kI64:
      return withLeading<Op, int64_t>();
    case DType::kU64:
      return kFold<Op, uint64_t>;
    default:
      return {};
  }
}

}  // namespace

FoldKernels findSumReplacingNaN() { return sumOf<TermsWithoutNaN>(); }

FoldKernels findFold(FoothillReduction reduction, DType dtype) {
  if (reduction == FOOTHILL_REDUCTION_SUM && isHalf(dtype)) {
    return dtype == DType::kF16 ? sumOf<HalfTerms<elements::Halves>>() : sumOf<HalfTerms<elements::BrainHalves>>();
  }
  if (reduction == FOOTHILL_REDUCTION_SUM) return arithmeticFold<Summing>(dtype);
  if (reduction == FOOTHILL_REDUCTION_PRODUCT) return arithmeticFold<Multiplying>(dtype);
  return reduction == FOOTHILL_REDUCTION_MAX ? extremeFold<Extreme<true>>(dtype) : extremeFold<Extreme<false>>(dtype);
}

}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::kernels::cpu {

FoldKernels sumReplacingNaN() { return FOOTHILL_DISPATCH(findSumReplacingNaN)(); }

FoldKernels foldKernels(FoothillReduction reduction, DType dtype) {
  return FOOTHILL_DISPATCH(findFold)(reduction, dtype);
}

}  // namespace foothill::kernels::cpu
#endif
