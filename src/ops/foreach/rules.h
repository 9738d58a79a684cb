#pragma once

#include "ops/common/definition.h"

// What most operators on lists take.
namespace foothill::ops {

inline constexpr DTypeSet kListNumbers = kSingleOrHalf | (kIntegers - kLargeUnsigned);
inline constexpr ChipDTypes kListNumbersByChip{.any = kListNumbers,
                                               .ascend910B = kListNumbers - DTypeSet{DType::kI64},
                                               .ascend950 = kSingleOrHalf | DTypeSet{DType::kI32}};

inline constexpr Rules kAlikeLists{
    kExact, {rule::sameDType("x x1 x2 x3 out"), rule::dtypes("alpha scalar scalars roundMode", kReals)}};
inline constexpr Rules kListsOfNumbers{kExact, {rule::dtypes("x x1", kListNumbersByChip), rule::like(kAlikeLists)}};
inline constexpr Rules kListsOfFloats{kExact, {rule::dtypes("x x1", kSingleOrHalf), rule::like(kAlikeLists)}};

}  // namespace foothill::ops
