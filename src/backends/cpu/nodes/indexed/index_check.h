#pragma once

#include "backends/cpu/loop/view.h"
#include "base/index_fault.h"

namespace foothill::backends::cpu {

// Throws the fault of the first index, in row-major order, that is out of range. Reads an expanded index only once.
void checkIndices(const View& index, IndexRange valid);

}  // namespace foothill::backends::cpu
