#include "kernels/cpu/move.h"

#include <cstring>

namespace foothill::kernels::cpu {
namespace {

// Up to this many bytes, a loop over the elements beats a call.
constexpr int64_t kLoopUpToBytes = 32;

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
      return copyElements<1>(to, from, rows, columns);
    case 2:
      return copyElements<2>(to, from, rows, columns);
    case 4:
      return copyElements<4>(to, from, rows, columns);
    case 8:
      return copyElements<8>(to, from, rows, columns);
    default:
      return copyElements<16>(to, from, rows, columns);
  }
}

}  // namespace foothill::kernels::cpu
