#pragma once

#include <foothill/backend.h>

#include <cstring>

#include "base/dtype.h"
#include "kernels/cpu/move.h"

// Loops that reach each element by its own index. No instruction set does these faster than scalar code.
namespace foothill::kernels::cpu {

inline int64_t loadIndex(const std::byte* from, DType dtype) {
  if (dtype == DType::kI32) {
    int32_t narrow = 0;
    std::memcpy(&narrow, from, sizeof narrow);
    return narrow;
  }
  int64_t wide = 0;
  std::memcpy(&wide, from, sizeof wide);
  return wide;
}

constexpr int64_t wrapped(int64_t index, int64_t extent) { return index + (extent & (index >> 63)); }

// At each row and column, in row-major order, a value meets the element of the table that lies
// wrapped(index, extent) * indexedStep bytes from that place. The indices have been checked.
struct IndexedLoops {
  Grid table;
  Grid index;
  Grid values;
  int64_t rows;
  int64_t columns;
  int64_t extent;
  int64_t indexedStep;
};
using IndexedKernel = void (*)(const IndexedLoops&);

// Copies elements of `size` bytes from the table to the values.
IndexedKernel gatherKernel(int size, DType indexType);

// Combines the values into the table. A mean is only summed. F16 and BF16 can only replace.
IndexedKernel scatterKernel(FoothillReduce reduce, DType dtype, DType indexType);

// Turns sums into means. Integers round toward minus infinity.
void divideByCounts(std::byte* sums, DType dtype, const int64_t* counts, int64_t count);

}  // namespace foothill::kernels::cpu
