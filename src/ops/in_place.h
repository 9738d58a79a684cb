#pragma once

#include "ops/operand.h"

namespace foothill::ops {

// The in-place form of a definition: its first tensor is its output too.
template <auto Define>
inline constexpr auto kInPlace =
    [](Graph& g, Output selfRef, const auto&... rest) { Define(g, selfRef, rest..., selfRef); };

}  // namespace foothill::ops
