#pragma once

#include "ir/graph.h"

// Nodes that work along axes, for every dtype. Axes count from the end if negative, and rank 0 has the one axis 0.
// A reduced axis keeps an extent of 1.
namespace foothill {

// Sums and products of nothing are 0 and 1. The caller refuses an empty maximum or minimum, unless it is of BOOL, where
// these two are "any" and "all". F16 and BF16 are accumulated in F32.
Value reduce(FoothillReduction reduction, Value x, Axes axes);
inline Value reduce(FoothillReduction reduction, Value x, int axis) {
  return reduce(reduction, x, x.rank() == 0 ? Axes{} : Axes::only(fromEnd(axis, x.rank())));
}
// `along` is an axis or Axes.
Value sum(Value x, auto along) { return reduce(FOOTHILL_REDUCTION_SUM, x, along); }
Value amax(Value x, auto along) { return reduce(FOOTHILL_REDUCTION_MAX, x, along); }
Value amin(Value x, auto along) { return reduce(FOOTHILL_REDUCTION_MIN, x, along); }
// x is floating or complex.
Value mean(Value x, Axes axes);
// How many elements a reduction over `axes` combines into each result.
int64_t termCount(Dims shape, Axes axes);

struct Ranked {
  Value values;
  Value indices;  // I64
};
Ranked argReduce(FoothillReduction reduction, Value x, int axis);
Ranked sort(Value x, int axis, bool descending);
// The first k of that sort.
Ranked topK(Value x, int axis, int64_t k, bool descending);
Value scan(FoothillReduction reduction, Value x, int axis);

// These two take a rank of 1 or more, and an axis that is not negative.
// The element that a rising sort puts at each line's rank. The ranks are I64, lie within the axis and may broadcast.
Ranked sortedAt(Value x, int axis, Value ranks);
// Among equals the latest place counts, as in PyTorch.
Ranked runningExtreme(FoothillReduction which, Value x, int axis);

struct Compacted {
  Value places;  // I64, as many as the mask has elements
  Value count;   // I64, of rank 0
};
// The row-major places at which a BOOL mask is true, followed by zeros.
Compacted compact(Value mask);

}  // namespace foothill
