#pragma once

#include <foothill/backend.h>

#include "backends/cpu/view.h"

namespace foothill::backends::cpu {

// The ScatterElements node. If `self` is `target`, the work is in proportion to the updates. Returns the name of the
// path.
const char* scatterElements(const View& target, const View& self, const View& index, const View& updates, int axis,
                            FoothillReduce reduce, bool wrap);

}  // namespace foothill::backends::cpu
