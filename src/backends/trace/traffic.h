#pragma once

#include <foothill/backend.h>

#include <cstdint>

namespace foothill::backends {

// The bytes of its arguments that a launch has to read and write. A broadcast element counts once. The source of a
// gather, and a destination that is updated in place, count only as many elements as the indices reach.
uint64_t bytesMoved(const FoothillLaunch& launch);

}  // namespace foothill::backends
