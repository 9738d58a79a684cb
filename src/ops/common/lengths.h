#pragma once

#include <vector>

#include "ops/common/definition.h"

// The lengths of a call's sequences.
namespace foothill::ops {

// The lengths of packed sequences, from their running totals, which end at `room` or before. Zeros may follow the last.
std::vector<int64_t> lengthsFromTotals(IntArray totals, int64_t room);
// Those of `count` sequences, each up to `room`. One stands for all, and none means `room`.
std::vector<int64_t> lengthsOfEach(OptionalIntArray lengths, int64_t count, int64_t room);
// As I64 of rank 1. There is at least one.
Value lengthsAsValue(Graph& g, List<int64_t> lengths);

// For each of some rows, in which sequences follow one another. Rows after the last count as further ones of that.
struct PlacesInSequences {
  Value sequence;
  Value place;
};
// `lengths` is I64 of rank 1, and not empty.
PlacesInSequences placesInSequences(Value lengths, int64_t rows);
// The sum of the lengths before each.
Value beginningsOf(Value lengths);
// I64 lengths from a tensor of rank 1, which may hold their running totals. A number outside 0 to `room` is a fault.
Value loadLengths(Graph& g, Input given, bool areTotals, int64_t room);

}  // namespace foothill::ops
