#pragma once

#include "backends/cpu/nodes/traits.h"

namespace foothill::backends::cpu {

// Whether a Convolution, or a TransposedConvolution, has so many groups of so few filters that each should be a lane.
bool suitsLanes(const Job& job, bool transposed);

// A transposed one multiplies zeros, so its weights must be finite.
const char* convolveInLanes(const Job& job, bool transposed);

}  // namespace foothill::backends::cpu
