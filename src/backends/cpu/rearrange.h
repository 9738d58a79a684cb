#pragma once

#include "backends/cpu/view.h"

// The nodes that change a tensor's shape. Each needs a dense target, and returns the name of its path.
namespace foothill::backends::cpu {

const char* reshape(const View& target, const View& source);
const char* unpackInt4(const View& target, const View& source);

}  // namespace foothill::backends::cpu
