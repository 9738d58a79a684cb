#pragma once

#include "math/routing.h"
#include "ops/common/definition.h"

// What the operators share that move tokens to experts and back. Each checks its indices before it computes a result,
// so that a fault leaves all its outputs as they were.
namespace foothill::ops {

// The chips' tensors of indices are I32.
inline constexpr ChipDTypes kRoutingIndices{.any = kIndices, .chips = {DType::kI32}};
// The most elements that a chip sorts, since it holds their places in F32.
inline constexpr double kMostSortedOnChips = (1 << 24) - 1;

// Refuses an output of another shape, and a null one.
void storeResult(Graph& g, Value result, OptionalOutput out);

// Elements of any dtype that are only moved, 4-bit ones in pairs. The store refuses an output of another shape.
Value loadMoved(Graph& g, Input x);
void storeMoved(Graph& g, Value elements, OptionalOutput out);

// How many choices each of `tokenCount` tokens has in `index`. Refuses an uneven share.
int64_t choicesPerToken(Input index, int64_t tokenCount);
// The row of each choice, as I64. Where the rows were cut short, a choice of one that is gone gets kNowhere.
Value loadRowOfChoice(Graph& g, Input index, int64_t rowCount);

// For rowOfChoice: [T, K], and the gradient [T, H] of what `combined` gives: that of its rows, and of its weights.
Value gradientOfRows(Value gradient, Value rowOfChoice, Value weights, int64_t rowCount);
Value gradientOfWeights(Value gradient, Value rowOfChoice, Value rows);

namespace require {

// For an optional input that another argument calls for, or rules out. `reason` follows "since".
void given(OptionalInput input, const char* reason);
void notGiven(OptionalInput input, const char* reason);

}  // namespace require
}  // namespace foothill::ops
