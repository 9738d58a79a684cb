#pragma once

#include "backends/cpu/nodes/indexed/operands.h"

namespace foothill::backends::cpu {

// A scatter with checked indices. Only updates that differ in nothing but their place `along` the axis can meet, so
// that loop keeps its order, and the others can be rearranged and shared among threads.
struct ScatterJob : IndexedOperands {
  ScatterJob(const IndexedOperands& operands, FoothillReduce reduce)
      : IndexedOperands(operands), reduce(reduce), rest(nest()), along(rest.take(rest.levelOf(axis))) {
    rest.orderBy(kTable);
    across = rest.take(0);
  }

  // Whether F16 or BF16 elements are combined in F32.
  bool widens() const { return isHalf(table.dtype) && reduce != FOOTHILL_REDUCE_REPLACE; }

  FoothillReduce reduce;
  Nest rest;
  Axis along;
  Axis across;  // of the other loops, the one with the shortest steps in the table
};

// Each returns the name of its path.

// For replace, add and multiply, where `across` is a row with consecutive or repeated updates.
const char* scatterRows(const ScatterJob& job);
// For any job.
const char* scatterStrips(const ScatterJob& job);

}  // namespace foothill::backends::cpu
