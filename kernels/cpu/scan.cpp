#include "kernels/cpu/scan.h"

#include <algorithm>
#include <cstring>
#include <limits>

#include "kernels/cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/scan.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/row.h"
#include "kernels/cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {

template <class Index>
bool allWithin(const std::byte* indices, int64_t step, int64_t count, int64_t lowest, int64_t highest) {
  const hn::ScalableTag<Index> d;
  constexpr int64_t kLanes = hn::MaxLanes(d);
  int64_t done = 0;
  if (step == sizeof(Index)) {
    using Limits = std::numeric_limits<Index>;
    const auto low = hn::Set(d, static_cast<Index>(std::max<int64_t>(lowest, Limits::min())));
    const auto high = hn::Set(d, static_cast<Index>(std::min<int64_t>(highest, Limits::max())));
    auto outside = hn::FirstN(d, 0);
    for (; done + kLanes <= count; done += kLanes) {
      const auto index = hn::LoadU(d, reinterpret_cast<const Index*>(indices + done * step));
      outside = hn::Or(outside, hn::Or(hn::Lt(index, low), hn::Gt(index, high)));
    }
    if (!hn::AllFalse(d, outside)) return false;
  }
  for (; done < count; ++done) {
    Index index = 0;
    std::memcpy(&index, indices + done * step, sizeof index);
    if (index < lowest || index > highest) return false;
  }
  return true;
}

bool scanIndices(const std::byte* indices, DType dtype, int64_t step, int64_t count, int64_t lowest, int64_t highest) {
  return (dtype == DType::kI32 ? allWithin<int32_t> : allWithin<int64_t>)(indices, step, count, lowest, highest);
}

bool scanForNaN(const std::byte* values, int64_t count) {
  const hn::ScalableTag<float> d;
  constexpr int64_t kLanes = hn::MaxLanes(d);
  const auto* floats = reinterpret_cast<const float*>(values);
  auto found = hn::FirstN(d, 0);
  int64_t done = 0;
  for (; done + kLanes <= count; done += kLanes) found = hn::Or(found, hn::IsNaN(hn::LoadU(d, floats + done)));
  return !hn::AllFalse(d, found) ||
         std::any_of(floats + done, floats + count, [](float value) { return std::isnan(value); });
}

#if HWY_TARGET == HWY_SCALAR

void transposeInBlocks(const Grid& to, const Grid& from, int64_t rows, int64_t columns, int size) {
  copyGrid(to, from, rows, columns, size);
}

#else

// 16 bytes from each of as many lines as the vector has blocks.
template <class D>
HWY_INLINE hn::Vec<D> loadBlocks(D d, const std::byte* from, int64_t step) {
  constexpr int64_t kBlocks = hn::MaxLanes(D()) * sizeof(hn::TFromD<D>) / 16;
  if constexpr (kBlocks == 1) {
    return hn::LoadU(d, reinterpret_cast<const hn::TFromD<D>*>(from));
  } else {
    return hn::Combine(d, loadBlocks(hn::Half<D>(), from + kBlocks / 2 * step, step),
                       loadBlocks(hn::Half<D>(), from, step));
  }
}

// Squares of 16 bytes a side, one in each block of the vectors. Each round of interleaving moves one bit of the row
// number into the column number.
template <class T, int kSquares>
HWY_INLINE void transposeSquare(std::byte* to, int64_t toStep, const std::byte* from, int64_t fromStep) {
  constexpr int kSide = 16 / sizeof(T);
  const hn::CappedTag<T, kSide * kSquares> d;
  hn::Vec<decltype(d)> lines[kSide];
#pragma GCC unroll 16
  for (int line = 0; line < kSide; ++line) lines[line] = loadBlocks(d, from + line * fromStep, kSide * fromStep);
#pragma GCC unroll 4
  for (int round = 1; round < kSide; round *= 2) {
    hn::Vec<decltype(d)> mixed[kSide];
#pragma GCC unroll 8
    for (int line = 0; line < kSide / 2; ++line) {
      mixed[2 * line] = hn::InterleaveLower(d, lines[line], lines[line + kSide / 2]);
      mixed[2 * line + 1] = hn::InterleaveUpper(d, lines[line], lines[line + kSide / 2]);
    }
#pragma GCC unroll 16
    for (int line = 0; line < kSide; ++line) lines[line] = mixed[line];
  }
#pragma GCC unroll 16
  for (int line = 0; line < kSide; ++line) hn::StoreU(lines[line], d, reinterpret_cast<T*>(to + line * toStep));
}

// A step reads at most 16 columns, since more would crowd one set of the cache.
template <class T, int kSquares = std::min<int>(sizeof(T), hn::MaxLanes(hn::ScalableTag<uint8_t>()) / 16)>
void transposeSquares(const Grid to, const Grid from, int64_t rows, int64_t columns) {
  constexpr int64_t kSize = sizeof(T);
  constexpr int64_t kSide = 16 / kSize, kWidth = kSide * kSquares;
  if constexpr (kWidth > 4 && kSquares > 1) {
    // From memory, fewer streams at a time are quicker.
    constexpr int64_t kNearBytes = 2 << 20;
    if (std::abs(from.columnStep) * columns > kNearBytes)
      return transposeSquares<T, kSquares / 2>(to, from, rows, columns);
  }
  // The hardware does not foresee the jump to the next columns. Each square prefetches its share of them.
  constexpr int64_t kSquaresPerLine = kCacheLine / 16;
  constexpr int64_t kShare = (kWidth + kSquaresPerLine - 1) / kSquaresPerLine;
  const int64_t wholeRows = rows / kSide * kSide;
  const int64_t wholeColumns = columns / kWidth * kWidth;
  for (int64_t column = 0; column < wholeColumns; column += kWidth) {
    const std::byte* source = from.data + column * from.columnStep;
    const std::byte* ahead =
        source + (column + kTransposedColumnsAhead < wholeColumns ? kTransposedColumnsAhead * from.columnStep : 0);
    for (int64_t row = 0, square = 0; row < wholeRows; row += kSide, ++square) {
      for (int64_t line = 0; line < kShare; ++line) {
        prefetchToSecondLevel(ahead + ((square * kShare + line) & (kWidth - 1)) * from.columnStep + row * kSize);
      }
      transposeSquare<T, kSquares>(to.data + row * to.rowStep + column * kSize, to.rowStep, source + row * kSize,
                                   from.columnStep);
    }
  }
  const auto copyRest = [&](int64_t row, int64_t column, int64_t rowCount, int64_t columnCount) {
    if (rowCount > 0 && columnCount > 0)
      copyGrid(to.from(row, column), from.from(row, column), rowCount, columnCount, kSize);
  };
  copyRest(wholeRows, 0, rows - wholeRows, columns);
  if constexpr (kSquares > 1) {
    transposeSquares<T, 1>(to.from(0, wholeColumns), from.from(0, wholeColumns), wholeRows, columns - wholeColumns);
  } else {
    copyRest(0, wholeColumns, wholeRows, columns - wholeColumns);
  }
}

void transposeInBlocks(const Grid& to, const Grid& from, int64_t rows, int64_t columns, int size) {
  switch (size) {
    case 1:
      return transposeSquares<uint8_t>(to, from, rows, columns);
    case 2:
      return transposeSquares<uint16_t>(to, from, rows, columns);
    case 4:
      return transposeSquares<uint32_t>(to, from, rows, columns);
    case 8:
      return transposeSquares<uint64_t>(to, from, rows, columns);
    default:
      return copyGrid(to, from, rows, columns, size);
  }
}

#endif

}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::kernels::cpu {

bool indicesWithin(const std::byte* indices, DType dtype, int64_t step, int64_t count, int64_t lowest,
                   int64_t highest) {
  return FOOTHILL_DISPATCH(scanIndices)(indices, dtype, step, count, lowest, highest);
}

bool anyNaN(const std::byte* values, int64_t count) { return FOOTHILL_DISPATCH(scanForNaN)(values, count); }

void transposeGrid(const Grid& to, const Grid& from, int64_t rows, int64_t columns, int size) {
  FOOTHILL_DISPATCH(transposeInBlocks)(to, from, rows, columns, size);
}

}  // namespace foothill::kernels::cpu
#endif
