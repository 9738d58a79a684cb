#pragma once

#include <foothill/backend.h>

namespace foothill::backends {

// Vector kernels, fused and threaded, that give the reference backend's bits.
FoothillBackend cpuBackend();

}  // namespace foothill::backends
