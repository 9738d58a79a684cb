#include "kernels/cpu/move.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "kernels/cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/move.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace foothill::kernels::cpu::HWY_NAMESPACE {
namespace {

// What every x86-64 and Arm processor moves at once, and what this one does.
constexpr int64_t kLeastPiece = 16;
constexpr int64_t kWidestPiece = std::max<int64_t>(kLeastPiece, hwy::HWY_NAMESPACE::MaxLanes(HWY_FULL(uint8_t)()));
// Up to this many bytes, a loop over the pieces beats a call.
constexpr int64_t kLoopUpToBytes = 16 * kWidestPiece;
constexpr int64_t kLongestStripRow = 256;
constexpr int64_t kPage = 4096;

template <size_t kSize>
void copyElements(const Grid to, const Grid from, int64_t rows, int64_t columns) {
  for (int64_t row = 0; row < rows; ++row) {
    std::byte* target = to.data + row * to.rowStep;
    const std::byte* source = from.data + row * from.rowStep;
#pragma GCC unroll 4
    for (int64_t column = 0; column < columns; ++column) {
      std::memcpy(target + column * to.columnStep, source + column * from.columnStep, kSize);
    }
  }
}

// A piece of elements that lie kStep apart: 1, -1, 0 or 2. It reads nothing before the first or past the last.
template <class T, int kStep, size_t... kLane>
HWY_INLINE void copyPiece(std::byte* to, const std::byte* from, std::index_sequence<kLane...> /*lanes*/) {
  constexpr int64_t kLast = sizeof...(kLane) - 1;
  constexpr int64_t kSize = sizeof(T);
  using Piece [[gnu::vector_size(sizeof...(kLane) * sizeof(T))]] = T;
  Piece piece{};
  if constexpr (kStep == 0) {
    T element;
    std::memcpy(&element, from, kSize);
    piece += element;
  } else {
    std::memcpy(&piece, from - (kStep < 0 ? kLast * kSize : 0), sizeof piece);
  }
  if constexpr (kStep == -1) piece = __builtin_shufflevector(piece, piece, (kLast - kLane)...);
  if constexpr (kStep == 2) {
    Piece later;
    std::memcpy(&later, from + kLast * kSize, sizeof later);
    piece = __builtin_shufflevector(piece, later, (2 * kLane + (2 * kLane > kLast ? 1 : 0))...);
  }
  std::memcpy(to, &piece, sizeof piece);
}

// To consecutive elements, in the widest pieces that a row holds. Its last piece overlaps the one before it. Few
// processors shuffle bytes across a wide vector.
template <class T, int kStep, int64_t kBytes = sizeof(T) == 1 && kStep != 0 && kStep != 1 ? kLeastPiece : kWidestPiece>
void copyPieces(const Grid to, const Grid from, int64_t rows, int64_t columns) {
  constexpr auto kLanes = std::make_index_sequence<kBytes / sizeof(T)>();
  const int64_t last = columns * int64_t{sizeof(T)} - kBytes;
  // Short rows that each miss the cache and the page table go quicker in narrow pieces, and fetched from further off.
  const bool isStrip =
      kStep == 1 && columns * int64_t{sizeof(T)} <= kLongestStripRow && std::max(to.rowStep, from.rowStep) >= kPage;
  const int64_t further = isStrip ? 2 * kShortRowsAhead : 0;
  if constexpr (kBytes > kLeastPiece) {
    if (last < 0 || isStrip) return copyPieces<T, kStep, kBytes / 2>(to, from, rows, columns);
  }
  for (int64_t row = 0; row < rows; ++row) {
    prefetchLaterRow(to, row + further, rows, columns);
    prefetchLaterRow(from, row + further, rows, columns);
    std::byte* target = to.data + row * to.rowStep;
    const std::byte* source = from.data + row * from.rowStep;
    T repeated;
    if constexpr (kStep == 0) source = static_cast<const std::byte*>(std::memcpy(&repeated, source, sizeof(T)));
#pragma GCC unroll 2
    for (int64_t at = 0; at < last; at += kBytes) copyPiece<T, kStep>(target + at, source + at * kStep, kLanes);
    copyPiece<T, kStep>(target + last, source + last * kStep, kLanes);
  }
}

template <class T>
void copyGridOf(const Grid& to, const Grid& from, int64_t rows, int64_t columns) {
  constexpr int64_t kSize = sizeof(T);
  if (to.columnStep == kSize && columns * kSize >= kLeastPiece) {
    if (from.columnStep == kSize) return copyPieces<T, 1>(to, from, rows, columns);
    if (from.columnStep == 0) return copyPieces<T, 0>(to, from, rows, columns);
    if (from.columnStep == -kSize) return copyPieces<T, -1>(to, from, rows, columns);
    if (from.columnStep == 2 * kSize) return copyPieces<T, 2>(to, from, rows, columns);
  }
  copyElements<kSize>(to, from, rows, columns);
}

void copyAnyGrid(const Grid& to, const Grid& from, int64_t rows, int64_t columns, int size) {
  if (to.columnStep == size && from.columnStep == size && columns * size > kLoopUpToBytes) {
    for (int64_t row = 0; row < rows; ++row) {
      prefetchLaterRow(to, row, rows, columns);
      prefetchLaterRow(from, row, rows, columns);
      std::memcpy(to.data + row * to.rowStep, from.data + row * from.rowStep, static_cast<size_t>(columns * size));
    }
    return;
  }
  switch (size) {
    case 1:
      return copyGridOf<uint8_t>(to, from, rows, columns);
    case 2:
      return copyGridOf<uint16_t>(to, from, rows, columns);
    case 4:
      return copyGridOf<uint32_t>(to, from, rows, columns);
    case 8:
      return copyGridOf<uint64_t>(to, from, rows, columns);
    default:
      return copyElements<16>(to, from, rows, columns);
  }
}

}  // namespace
}  // namespace foothill::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foothill::kernels::cpu {

void copyGrid(const Grid& to, const Grid& from, int64_t rows, int64_t columns, int size) {
  FOOTHILL_DISPATCH(copyAnyGrid)(to, from, rows, columns, size);
}

}  // namespace foothill::kernels::cpu
#endif
