#pragma once

namespace foothill {

// Whose refusals phase one copies. kAny is the permissive default.
enum class Chip { kAny, k910B, k950 };

// An operator's rules, once for each profile.
template <class Rules>
struct PerChip {
  Rules any;
  Rules ascend910B;
  Rules ascend950;

  constexpr const Rules& operator[](Chip chip) const {
    if (chip == Chip::kAny) return any;
    return chip == Chip::k910B ? ascend910B : ascend950;
  }
};

}  // namespace foothill
