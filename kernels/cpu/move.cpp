#include "kernels/cpu/move.h"

#include <cstring>
#include <utility>

namespace foothill::kernels::cpu {
namespace {

// What every x86-64 and Arm processor moves at once.
constexpr int64_t kPieceBytes = 16;
// Up to this many bytes, a loop over the pieces beats a call.
constexpr int64_t kLoopUpToBytes = 256;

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
[[gnu::always_inline]] inline void copyPiece(std::byte* to, const std::byte* from,
                                             std::index_sequence<kLane...> /*lanes*/) {
  using Piece [[gnu::vector_size(kPieceBytes)]] = T;
  constexpr int64_t kLast = sizeof...(kLane) - 1;
  constexpr int64_t kSize = sizeof(T);
  Piece piece{};
  if constexpr (kStep == 0) {
    T element;
    std::memcpy(&element, from, kSize);
    piece += element;
  } else {
    std::memcpy(&piece, from - (kStep < 0 ? kLast * kSize : 0), kPieceBytes);
  }
  if constexpr (kStep == -1) piece = __builtin_shufflevector(piece, piece, (kLast - kLane)...);
  if constexpr (kStep == 2) {
    Piece later;
    std::memcpy(&later, from + kLast * kSize, kPieceBytes);
    piece = __builtin_shufflevector(piece, later, (2 * kLane + (2 * kLane > kLast ? 1 : 0))...);
  }
  std::memcpy(to, &piece, kPieceBytes);
}

// To consecutive elements, in rows of a piece or more. A row's last piece overlaps the one before it.
template <class T, int kStep>
void copyPieces(const Grid to, const Grid from, int64_t rows, int64_t columns) {
  constexpr auto kLanes = std::make_index_sequence<kPieceBytes / sizeof(T)>();
  const int64_t last = columns * int64_t{sizeof(T)} - kPieceBytes;
  for (int64_t row = 0; row < rows; ++row) {
    prefetchLaterRow(to, row, rows, columns);
    prefetchLaterRow(from, row, rows, columns);
    std::byte* target = to.data + row * to.rowStep;
    const std::byte* source = from.data + row * from.rowStep;
    T repeated;
    if constexpr (kStep == 0) source = static_cast<const std::byte*>(std::memcpy(&repeated, source, sizeof(T)));
#pragma GCC unroll 4
    for (int64_t at = 0; at < last; at += kPieceBytes) copyPiece<T, kStep>(target + at, source + at * kStep, kLanes);
    copyPiece<T, kStep>(target + last, source + last * kStep, kLanes);
  }
}

// Eight repeats of a byte, as a mask's bits need them.
void spreadBytes(const Grid to, const Grid from, int64_t rows) {
  for (int64_t row = 0; row < rows; ++row) {
    const uint64_t bytes = std::to_integer<uint64_t>(from.data[row * from.rowStep]) * 0x0101010101010101;
    std::memcpy(to.data + row * to.rowStep, &bytes, sizeof bytes);
  }
}

template <class T>
void copyGridOf(const Grid& to, const Grid& from, int64_t rows, int64_t columns) {
  constexpr int64_t kSize = sizeof(T);
  if (to.columnStep == kSize && columns * kSize >= kPieceBytes) {
    if (from.columnStep == kSize) return copyPieces<T, 1>(to, from, rows, columns);
    if (from.columnStep == 0) return copyPieces<T, 0>(to, from, rows, columns);
    if (from.columnStep == -kSize) return copyPieces<T, -1>(to, from, rows, columns);
    if (from.columnStep == 2 * kSize) return copyPieces<T, 2>(to, from, rows, columns);
  }
  if (kSize == 1 && columns == 8 && to.columnStep == 1 && from.columnStep == 0) return spreadBytes(to, from, rows);
  copyElements<kSize>(to, from, rows, columns);
}

}  // namespace

void copyGrid(const Grid& to, const Grid& from, int64_t rows, int64_t columns, int size) {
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

}  // namespace foothill::kernels::cpu
