// Highway includes this once for each target.
#if defined(FOOTHILL_KERNELS_CPU_MATMUL_ELEMENTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOOTHILL_KERNELS_CPU_MATMUL_ELEMENTS_INL_H
#undef FOOTHILL_KERNELS_CPU_MATMUL_ELEMENTS_INL_H
#else
#define FOOTHILL_KERNELS_CPU_MATMUL_ELEMENTS_INL_H
#endif

#include <algorithm>
#include <cstring>

#include "kernels/cpu/formats-inl.h"
#include "kernels/cpu/matmul/matrix.h"
#include "kernels/cpu/row.h"

// Arrays of vectors stay in registers only if every loop over them is unrolled.
#undef FOOTHILL_UNROLLED
#define FOOTHILL_UNROLLED _Pragma("GCC unroll 16")

// How consecutive elements of a Matrix become F32 lanes.
HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {
namespace elements {

using Floats = hn::ScalableTag<float>;
using OneFloat = hn::CappedTag<float, 1>;
using Vector = hn::Vec<Floats>;
inline constexpr int64_t kLanes = hn::MaxLanes(Floats());

template <class Format>
struct Whole {
  using Stored = typename Format::Stored;
  static constexpr int64_t kPerLine = kCacheLine / int64_t{sizeof(Stored)};

  template <class Byte>
  static HWY_INLINE Byte* at(Byte* data, int64_t index) {
    return data + index * int64_t{sizeof(Stored)};
  }
  template <class D>
  static HWY_INLINE hn::Vec<D> load(D /*floats*/, const std::byte* data, int64_t index) {
    return Format::widen(hn::LoadU(hn::Rebind<Stored, D>(), reinterpret_cast<const Stored*>(at(data, index))));
  }
  template <class V>
  static HWY_INLINE void store(V floats, std::byte* data, int64_t index) {
    hn::StoreU(Format::narrow(floats), TagLike<Stored, V>(), reinterpret_cast<Stored*>(at(data, index)));
  }
};

struct SignedByte {
  using Stored = int8_t;
  template <class V>
  static HWY_INLINE auto widen(V stored) {
    return hn::ConvertTo(TagLike<float, V>(), resized<int32_t>(stored));
  }
};

using Singles = Whole<Plain<float>>;
using Halves = Whole<F16>;
using BrainHalves = Whole<BFloat16<true>>;
using Bytes = Whole<SignedByte>;

struct Nibbles {
  static constexpr int64_t kPerLine = 2 * kCacheLine;

  static HWY_INLINE const std::byte* at(const std::byte* data, int64_t index) { return data + (index >> 1); }
  // `index` is even, unless there is one lane.
  template <class D>
  static HWY_INLINE hn::Vec<D> load(D floats, const std::byte* data, int64_t index) {
    constexpr size_t kCount = hn::MaxLanes(D());
#if HWY_MAX_BYTES > 32
    if constexpr (kCount > 8) {
      const hn::Half<D> half;
      return hn::Combine(floats, load(half, data, index + kCount / 2), load(half, data, index));
    }
#endif
    static constexpr uint32_t kToTop[16] = {28, 24, 20, 16, 12, 8, 4, 0};
    uint32_t word = 0;
    std::memcpy(&word, at(data, index), std::min((kCount + 1) / 2, sizeof(word)));
    if constexpr (kCount == 1) word >>= 4 * (index & 1);
    const hn::RebindToUnsigned<D> words;
    const auto top = bitsAs<int32_t>(hn::Shl(hn::Set(words, word), hn::LoadU(words, kToTop)));
    return hn::ConvertTo(floats, hn::ShiftRight<28>(top));
  }
};

// Calls visit with the struct above that reads `dtype`.
template <class Visit>
HWY_INLINE void withFloats(DType dtype, const Visit& visit) {
  if (dtype == DType::kF32) return visit(Singles());
  if (dtype == DType::kF16) return visit(Halves());
  visit(BrainHalves());
}

template <class Visit>
HWY_INLINE void withAny(DType dtype, const Visit& visit) {
  if (dtype == DType::kI8) return visit(Bytes());
  if (dtype == DType::kI4) return visit(Nibbles());
  withFloats(dtype, visit);
}

// Calls step(tag, index) on whole vectors, and then on single lanes, up to `count`.
template <class Step>
HWY_INLINE void forLanes(int64_t count, const Step& step) {
  int64_t index = 0;
  for (; index + kLanes <= count; index += kLanes) step(Floats(), index);
  for (; index < count; ++index) step(OneFloat(), index);
}

#if HWY_TARGET != HWY_SCALAR
// Transposes the 4 x 4 square that the vectors have in each of their 128-bit blocks.
template <class V>
HWY_INLINE void transposeSquares(V (&v)[4]) {
  const hn::DFromV<V> d;
  const hn::Repartition<uint64_t, decltype(d)> pairs;
  const auto low01 = hn::BitCast(pairs, hn::InterleaveLower(d, v[0], v[1]));
  const auto low23 = hn::BitCast(pairs, hn::InterleaveLower(d, v[2], v[3]));
  const auto high01 = hn::BitCast(pairs, hn::InterleaveUpper(d, v[0], v[1]));
  const auto high23 = hn::BitCast(pairs, hn::InterleaveUpper(d, v[2], v[3]));
  v[0] = hn::BitCast(d, hn::InterleaveLower(pairs, low01, low23));
  v[1] = hn::BitCast(d, hn::InterleaveUpper(pairs, low01, low23));
  v[2] = hn::BitCast(d, hn::InterleaveLower(pairs, high01, high23));
  v[3] = hn::BitCast(d, hn::InterleaveUpper(pairs, high01, high23));
}

// Transposes a square of 4, 8 or 16 vectors.
template <class V, size_t kSide>
HWY_INLINE void transposeVectors(V (&v)[kSide]) {
  [[maybe_unused]] const hn::DFromV<V> d;
  FOOTHILL_UNROLLED for (size_t first = 0; first < kSide; first += 4) {
    V four[4] = {v[first], v[first + 1], v[first + 2], v[first + 3]};
    transposeSquares(four);
    FOOTHILL_UNROLLED for (int i = 0; i < 4; ++i) v[first + i] = four[i];
  }
  if constexpr (kSide > 4) {
    FOOTHILL_UNROLLED for (size_t i = 0; i < kSide / 2; ++i) {
      const V lower = hn::ConcatLowerLower(d, v[i + kSide / 2], v[i]);
      v[i + kSide / 2] = hn::ConcatUpperUpper(d, v[i + kSide / 2], v[i]);
      v[i] = lower;
    }
  }
  if constexpr (kSide > 8) {
    FOOTHILL_UNROLLED for (size_t pair = 0; pair < 8; ++pair) {
      const size_t i = pair + (pair & 4);
      const V even = hn::OddEvenBlocks(hn::SwapAdjacentBlocks(v[i + 4]), v[i]);
      v[i + 4] = hn::OddEvenBlocks(v[i + 4], hn::SwapAdjacentBlocks(v[i]));
      v[i] = even;
    }
  }
}

template <class V>
HWY_INLINE auto sumOfBlocks(V v) {
  if constexpr (hn::MaxLanes(hn::DFromV<V>()) == 4) {
    return v;
  } else {
    const hn::Half<hn::DFromV<V>> half;
    return sumOfBlocks(hn::Add(hn::LowerHalf(half, v), hn::UpperHalf(half, v)));
  }
}

// The sum of each vector's lanes.
template <class V>
HWY_INLINE auto sumsOfLanes(V (&v)[4]) {
  transposeSquares(v);
  return sumOfBlocks(hn::Add(hn::Add(v[0], v[1]), hn::Add(v[2], v[3])));
}
#endif

// to[row][column] = load(tag, column, row), which gives a vector of rows. The last squares overlap those before them.
// False, with nothing done, if not even the smallest fits.
template <class D, class Load>
HWY_INLINE bool transposeInto([[maybe_unused]] D d, int64_t rows, int64_t columns, FloatRows to, const Load& load) {
  constexpr int64_t kSide = hn::MaxLanes(D());
  if constexpr (kSide < 4) {
    return false;
  } else {
    if (rows < kSide || columns < kSide) return transposeInto(hn::Half<D>(), rows, columns, to, load);
    for (int64_t nextColumn = 0; nextColumn < columns; nextColumn += kSide) {
      const int64_t column = std::min(nextColumn, columns - kSide);
      for (int64_t nextRow = 0; nextRow < rows; nextRow += kSide) {
        const int64_t row = std::min(nextRow, rows - kSide);
        hn::Vec<D> v[kSide];
        FOOTHILL_UNROLLED for (int i = 0; i < kSide; ++i) v[i] = load(d, column + i, row);
        transposeVectors(v);
        FOOTHILL_UNROLLED for (int i = 0; i < kSide; ++i) hn::StoreU(v[i], d, to[row + i] + column);
      }
    }
    return true;
  }
}

// With four vectors of sums for each, three rows fill 16 registers.
inline constexpr int kRowsAtOnce = 3;

// Calls visit(count, row) for groups of rows, with their count as a type.
template <class Visit>
HWY_INLINE void forRowGroups(int64_t rows, const Visit& visit) {
  int64_t row = 0;
  for (; row + kRowsAtOnce <= rows; row += kRowsAtOnce) visit(std::integral_constant<int, kRowsAtOnce>(), row);
  if (rows - row == 2) visit(std::integral_constant<int, 2>(), row);
  if (rows - row == 1) visit(std::integral_constant<int, 1>(), row);
}

// Memory is read fastest as a few long streams. So dot products are taken four at a time, one from each quarter of the
// columns.
struct Quarters {
  explicit Quarters(int64_t columns) : columns(columns), length((columns + 3) / 4) {}

  // The last column stands in for any past the end.
  int64_t column(int quarter, int64_t place) const { return std::min(quarter * length + place, columns - 1); }

  // Adds the lanes of each vector to the sum of its column.
  template <class V, class T>
  HWY_INLINE void addLanes(V (&v)[4], int64_t place, T* sums) const {
    T totals[4];
#if HWY_TARGET == HWY_SCALAR
    for (int i = 0; i < 4; ++i) totals[i] = hn::GetLane(v[i]);
#else
    hn::StoreU(sumsOfLanes(v), hn::FixedTag<T, 4>(), totals);
#endif
    FOOTHILL_UNROLLED for (int i = 0; i < 4; ++i) {
      if (i * length + place < columns) sums[i * length + place] += totals[i];
    }
  }

  int64_t columns;
  int64_t length;
};

// The bytes that are read from a quarter: `length` > 0 of each column, which are `pitch` apart.
struct Stream {
  Stream(int64_t length, int64_t pitch, int64_t reach = kWeightLinesAhead * kCacheLine)
      : pitch(pitch), gap(pitch - length), ahead(reach + reach / length * gap), gapFrom(length - reach % length) {}

  // The offset to prefetch while this one of a column is read.
  int64_t aheadOf(int64_t offset) const { return offset + ahead + (offset < gapFrom ? 0 : gap); }

  int64_t pitch;
  int64_t gap;
  int64_t ahead;
  int64_t gapFrom;
};

// A vector's worth of memory that begins with `count` bytes and ends in zeros.
struct PaddedBytes {
  PaddedBytes(const void* from, int64_t count) { std::memcpy(bytes, from, static_cast<size_t>(count)); }
  alignas(kCacheLine) std::byte bytes[kLanes * sizeof(float)] = {};
};

}  // namespace elements
}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
