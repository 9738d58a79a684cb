#pragma once

#include <foothill/backend.h>

namespace foothill::backends {

// The backend's half of checking mode. The program sees only shadow addresses, which the host cannot touch. Fresh
// memory and workspaces are poisoned, every plan asks for a workspace, and pinned memory has pages of its own.
// Call it once.
FoothillBackend withShadowMemory(const FoothillBackend& inner);

}  // namespace foothill::backends
