#pragma once

#include "backends/cpu/view.h"

namespace foothill::backends::cpu {

// The GatherElements node. Returns the name of the path.
const char* gatherElements(const View& target, const View& self, const View& index, int axis, bool wrap);

}  // namespace foothill::backends::cpu
