#pragma once

#include "ir/graph.h"

// Sending tokens to experts and back. Each of T tokens makes K choices of an expert, numbered t * K + j, and a choice
// that is kept gets a row in the experts' buffer. Numbers of choices, tokens and rows are I64, and kNowhere means none.
namespace foothill {

inline constexpr int64_t kNowhere = -1;

// For each number below `count`, its place in `numbers`, or kNowhere: the inverse of a permutation.
Value placesOf(Value numbers, int64_t count);
// The slices of x that an index of rank 1 names on axis 0, and zeros for kNowhere.
Value rowsOrZeros(Value x, Value index);
// The token that made each of those choices.
Value tokensOf(Value choices, int64_t choicesPerToken);

struct Routes {
  Value order;  // all choices, by expert and then by number; those of other experts come last
  Value rowOfChoice;
  Value choiceOfRow;
  Value expertOfRow;  // from 0 for the first that is served, or kNowhere for a row of no expert
  Value counts;       // of each expert's choices, before any is dropped
  Value ends;         // their running totals
};
// `experts` has one for each choice. Those from `first` to before `end` are served, in that order, and other choices
// are dropped. With a capacity, each expert has exactly that many rows. With 0, there are as many rows as choices.
Routes routesTo(Value experts, int64_t first, int64_t end, int64_t capacity = 0);

// [T, H] in F32: for each token, the sum over its choices of weight * (row + addend). `rows` is [R, H] and both
// `rowOfChoice` and `weights` are [T, K]. `addends` is [T, K, H], and it and the weights may be absent.
Value combined(Value rows, Value rowOfChoice, Value weights = {}, Value addends = {});

}  // namespace foothill
