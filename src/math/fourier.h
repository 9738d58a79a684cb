#pragma once

#include "ir/graph.h"

namespace foothill {

// So that the square of a position fits in 63 bits.
inline constexpr int64_t kMaxFourierLength = 1 << 30;

// The first `bins` of the discrete Fourier transform along the last axis, which is not empty. x is F32 or C64 for a
// result of C64, or F64 or C128 for one of C128.
Value fourier(Value x, int64_t bins);

}  // namespace foothill
