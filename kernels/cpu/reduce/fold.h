#pragma once

#include <foothill/backend.h>

#include <cstddef>
#include <cstdint>

#include "base/dtype.h"

namespace foothill::kernels::cpu {

// Rows of consecutive elements.
struct FoldTile {
  const std::byte* data;
  int64_t rowStep;  // in bytes
  int64_t rows;
  int64_t columns;
  const std::byte* standIn = nullptr;  // for sumReplacingNaN
};

// Each combines a tile into consecutive results: with what they hold, or in its place if `fresh`.
struct FoldKernels {
  using Fold = void (*)(const FoldTile& tile, std::byte* results, bool fresh);
  Fold eachRow = nullptr;
  Fold eachColumn = nullptr;
  // As eachColumn, for rows of results that other calls gave.
  Fold join = nullptr;
  // Of a result, until it is finished.
  int partialBytes = 0;
  // eachRow spreads a row over this many chains of additions.
  int chains = 1;
  // Each element of a line, combined with all before it. `out` may be `in`.
  void (*running)(const std::byte* in, std::byte* out, int64_t count) = nullptr;
  // Turns partial results into a line for each of the node's outputs. Null if they are that already.
  void (*finish)(std::byte* results, int64_t count) = nullptr;
  // Of a maximum or minimum: as `running`, with the I64 places of the node RunningExtreme.
  void (*leading)(const std::byte* in, std::byte* out, std::byte* places, int64_t count) = nullptr;
};

// Null for a dtype that Reduce does not take, but a sum also takes F16 and BF16, into F32.
FoldKernels foldKernels(FoothillReduction reduction, DType dtype);
// Of F32, in which a tile's `standIn` takes the place of each NaN.
FoldKernels sumReplacingNaN();

}  // namespace foothill::kernels::cpu
