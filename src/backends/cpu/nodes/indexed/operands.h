#pragma once

#include <foothill/backend.h>

#include <algorithm>
#include <array>

#include "backends/cpu/loop/machine.h"
#include "backends/cpu/loop/nest.h"
#include "backends/cpu/loop/tuning.h"
#include "kernels/cpu/indexed.h"

namespace foothill::backends::cpu {

// The three views of a gather or a scatter, as the operands of a nest over the index. The index picks elements of the
// table; the values, one for each index, come from them or go into them.
struct IndexedOperands {
  static constexpr int kTable = 0;
  static constexpr int kIndex = 1;
  static constexpr int kValues = 2;

  IndexedOperands(const View& table, const View& index, const View& values, int axis)
      : table(table),
        index(index),
        values(values),
        axis(axis),
        extent(table.shape[axis]),
        indexedStep(table.strides[axis] * table.size()) {}

  // The table stands still along the axis: the index moves it instead.
  Nest nest() const {
    Nest nest(index.shape, std::array{table, index, values});
    nest[nest.levelOf(axis)].steps[kTable] = 0;
    return nest;
  }

  // Two loops from the place of `cursor`.
  IndexedLoops loops(const Cursor& cursor, const Axis& outer, const Axis& inner) const {
    const auto grid = [&](const View& view, int operand) {
      return Grid{view.data + cursor.offset(operand), outer.steps[operand], inner.steps[operand]};
    };
    return {grid(table, kTable), grid(index, kIndex), grid(values, kValues), outer.extent, inner.extent, extent,
            indexedStep};
  }

  // Whether one index serves a run of elements that are consecutive in the table.
  bool isRow(const Axis& inner) const {
    return inner.steps[kIndex] == 0 && inner.steps[kTable] == table.size() && inner.extent >= kIndexedRowFromElements;
  }

  // The index at `offset` bytes, counted from the start of the axis.
  int64_t indexAt(int64_t offset) const { return wrapped(loadIndex(index.data + offset, index.dtype), extent); }

  int64_t trafficBytes() const { return saturatedProduct(elementCount(index.shape), 2 * table.size()); }

  View table;
  View index;
  View values;
  int axis;
  int64_t extent;
  int64_t indexedStep;
  bool hasGaps = false;  // the axis also passes over memory that is not the table's
};

// For indices that have been checked. Each returns the name of its path.
const char* gatherChecked(const IndexedOperands& operands);
const char* scatterChecked(const IndexedOperands& operands, FoothillReduce reduce);

// While one row is read, the row this many places later is prefetched.
inline int64_t rowsAhead(int64_t rowBytes) { return std::clamp<int64_t>(kIndexedRowsAheadBytes / rowBytes, 1, 16); }

// A row this many times further on is fetched too, as far as the second-level cache.
inline constexpr int64_t kFarRowsFactor = 4;
inline void prefetchFarRow(const std::byte* row, int64_t rowBytes) {
  prefetchToSecondLevel(row, std::min(rowBytes, kIndexedRowsAheadBytes));
}

// The distance for Row::ahead. A long row is a stream of its own, and so are rows that follow each other.
inline int64_t aheadOfRow(const std::byte* row, const std::byte* later, int64_t rowBytes) {
  const int64_t distance = later - row;
  if (rowBytes > 2 * kIndexedRowsAheadBytes) return kWithinRowAheadBytes;
  return distance > 0 && distance <= kIndexedRowsAheadBytes ? machine().lookahead.cached : distance;
}

}  // namespace foothill::backends::cpu
