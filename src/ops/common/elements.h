#pragma once

#include "ops/common/definition.h"

// What the operators share that move elements without computing on them.
namespace foothill::ops {

// The floating types of one byte.
inline constexpr DTypeSet kByteFloats = kFloat8 | DTypeSet{DType::kE8M0};
inline constexpr DTypeSet kMovable = kNumbers | kByteFloats | DTypeSet{DType::kC32};
// Sets that recur in the chips' lists.
inline constexpr DTypeSet kCommonReals = kCoreReals - DTypeSet{DType::kF64, DType::kI16};
inline constexpr DTypeSet kCoreLessC128 = kCore - DTypeSet{DType::kC128};

// The operand as it lies in memory, with a dtype that is no number relabelled as an integer of its size.
Value elementsOf(Graph& g, Input operand);
Value elementsTarget(Graph& g, Output out);
// Refuses an output of another shape.
void storeElements(Graph& g, Value elements, Output out);

inline Shape withExtent(Dims shape, int axis, int64_t extent) { return spliced(shape, axis, Shape{extent}); }
// A count of 0 for each axis, as `pad` takes them.
Shape noMargins(int rank);

// Arithmetic on the caller's extents. Each refuses the parameter `name` if the result passes 63 bits.
int64_t extentSum(const char* name, int64_t a, int64_t b);
int64_t extentProduct(const char* name, int64_t a, int64_t b);

namespace require {

void lengthIs(IntArray array, int length);
void countIs(Input operand, int64_t count);
// A complex scalar needs a complex tensor.
void realUnlessComplex(ScalarInput scalar, Input tensor);

}  // namespace require
}  // namespace foothill::ops
