#pragma once

#include <foothill/backend.h>

namespace foothill::backends {

// Runs each node literally, one element at a time, with every temporary in the workspace.
FoothillBackend referenceBackend();

}  // namespace foothill::backends
