#pragma once

#include <foothill/backend.h>

namespace foothill::backends {

// The backend that the settings name, inside the wrappers that they ask for. The table has this build's size, and null
// for whatever the backend lacks. Throws an Error that names the cause for as long as there is no such backend.
const FoothillBackend& active();

// Whether its operators can use the host's memory, and the host the memory that it maps.
bool computesInHostMemory();

}  // namespace foothill::backends
