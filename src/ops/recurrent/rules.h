#pragma once

#include "ops/common/definition.h"

namespace foothill::ops {

inline constexpr ChipDTypes kCellDTypes{.any = kSingleOrHalf, .chips = {DType::kF16, DType::kF32}};

// What the causal convolutions share. Each row of weight adds a few nodes to the graph.
inline constexpr Rules kCausalWeightRules{
    kAccumulated,
    {rule::dtypes("weight", {.any = kSingleOrHalf, .chips = kHalves}), rule::rank("weight", 2),
     rule::extent("weight", 0, 2, 256), rule::extent("weight", 0, 3, 3).on(kChips)}};

}  // namespace foothill::ops
