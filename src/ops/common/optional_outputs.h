#pragma once

#include <array>

#include "base/error.h"
#include "ops/common/parameters.h"

namespace foothill::ops {

// `out` if the call asks for it, and else an absent output, to which a store does nothing.
inline Operand outputIf(bool wanted, OptionalOutput out) {
  if (wanted && !out) fail(kStatusNull, "{} is null, but the call asks for it", out.name());
  return wanted ? out : Operand();
}

// The same for each of a gradient operator's outputs, of which `mask` has a member for each.
template <class... Outputs>
std::array<Operand, sizeof...(Outputs)> outputsIf(BoolArray mask, const Outputs&... outs) {
  if (mask.size() != sizeof...(outs)) {
    refuse("{} has {} members, but must have {}", mask.name(), mask.size(), sizeof...(outs));
  }
  size_t place = 0;
  return {outputIf(mask[place++] != 0, outs)...};
}

}  // namespace foothill::ops
