#pragma once

namespace foothill {

// Whose refusals phase one copies. kAny is the permissive default.
enum class Chip { kAny, k910B, k950 };

}  // namespace foothill
