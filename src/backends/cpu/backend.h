#pragma once

#include <foothill/backend.h>

namespace foothill::backends {

// Vector kernels, fused and threaded, that keep to each node's class of result.
FoothillBackend cpuBackend();

}  // namespace foothill::backends
