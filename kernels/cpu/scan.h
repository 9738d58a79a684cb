#pragma once

#include <cstddef>
#include <cstdint>

#include "base/dtype.h"
#include "kernels/cpu/move.h"

namespace foothill::kernels::cpu {

// Whether `count` indices, I32 or I64 and `step` bytes apart, all lie in [lowest, highest].
bool indicesWithin(const std::byte* indices, DType dtype, int64_t step, int64_t count, int64_t lowest, int64_t highest);

// Among consecutive F32 values.
bool anyNaN(const std::byte* values, int64_t count);

// copyGrid for a source whose columns are consecutive in memory and a target whose rows are.
void transposeGrid(const Grid& to, const Grid& from, int64_t rows, int64_t columns, int size);

}  // namespace foothill::kernels::cpu
