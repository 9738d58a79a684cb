#pragma once

#include "backends/cpu/loop/program.h"
#include "backends/cpu/nodes/indexed/ranges.h"

namespace foothill::backends::cpu {

// Updates that are few, as in decoding, or in short ranges, as one kernel call a row. Does nothing and returns false
// unless the program's last kernel reads rows of updates beside operands that are the same for every row.
bool writeRangeRows(const Program& updates, const View& table, const Ranges& ranges, int axis);

}  // namespace foothill::backends::cpu
