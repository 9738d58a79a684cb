#pragma once

#include "backends/cpu/program.h"

namespace foothill::backends::cpu {

// The ScatterRanges node, into the target of `updates`. That program computes the updates, which have `shape`, and
// runs once for each range. Returns the name of the path.
const char* scatterRanges(const Program& updates, Dims shape, const View& self, const View& indices, int axis);

}  // namespace foothill::backends::cpu
