#pragma once

#include <foothill/backend.h>

namespace foothill::backends {

// Every float reads this as NaN, and every signed integer as -1.
inline constexpr uint8_t kPoisonByte = 0xFF;

// The backend's half of checking mode. The program sees only shadow addresses, which the host cannot touch. Fresh
// memory and workspaces are poisoned, every plan asks for a workspace, and pinned memory has pages of its own.
// Call it once.
FoothillBackend withShadowMemory(const FoothillBackend& inner);

}  // namespace foothill::backends
