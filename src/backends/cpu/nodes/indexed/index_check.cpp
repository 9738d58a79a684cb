#include "backends/cpu/nodes/indexed/index_check.h"

#include <atomic>

#include "backends/cpu/loop/nest.h"
#include "backends/cpu/loop/threads.h"
#include "backends/cpu/loop/tuning.h"
#include "kernels/cpu/indexed.h"
#include "kernels/cpu/scan.h"

namespace foothill::backends::cpu {
namespace {

bool allValid(const View& index, Nest nest, IndexRange valid) {
  const int64_t bytes = nest.count() * index.size();
  nest.orderBy(0);
  const Axis row = nest.take(0);
  nest.insert(0, inPieces(row, kBlockElements));
  std::atomic<bool> result = true;
  forRanges(nest.count(), bytes, [&](int64_t begin, int64_t end) {
    for (Cursor cursor(nest, begin); begin < end; ++begin, cursor.advance()) {
      const int64_t count = pieceOf(row, kBlockElements, cursor.turn(0)).extent;
      if (!indicesWithin(index.data + cursor.offset(0), index.dtype, row.steps[0], count, valid.lowest, valid.highest))
        result = false;
    }
  });
  return result;
}

}  // namespace

void checkIndices(const View& index, IndexRange valid) {
  Nest nest(index.shape, {&index, 1});
  for (int level = 0; level < nest.rank(); ++level) {
    if (nest[level].steps[0] == 0) nest[level].extent = 1;
  }
  if (allValid(index, nest, valid)) return;

  Cursor cursor(nest, 0);
  for (int64_t left = nest.count(); left > 0; --left, cursor.advance()) {
    const int64_t value = loadIndex(index.data + cursor.offset(0), index.dtype);
    if (valid.contains(value)) continue;
    Shape position;
    for (int axis = 0; axis < nest.rank(); ++axis) position.push(cursor.turn(nest.levelOf(axis)));
    failOnIndex("index", value, valid, position, index.shape, index.strides);
  }
}

}  // namespace foothill::backends::cpu
