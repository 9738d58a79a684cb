#include <bit>
#include <cstring>

#include "backends/cpu/loop/machine.h"
#include "backends/cpu/loop/threads.h"
#include "backends/cpu/nodes/indexed/index_check.h"
#include "backends/cpu/nodes/indexed/operands.h"
#include "backends/cpu/nodes/traits.h"
#include "kernels/cpu/convert.h"

namespace foothill::backends::cpu {
namespace {

constexpr int64_t kWidestElement = 16;
constexpr int64_t kGatheredOfTask = 8 << 10;

void gatherRows(const IndexedLoops& loops, DType indexType, const Kernel& copier, bool streaming) {
  const int64_t rowBytes = loops.columns * copier.outSize;
  const int64_t ahead = rowsAhead(rowBytes);
  const auto picked = [&](int64_t row) {
    return loops.table.from(row, 0).data +
           wrapped(loadIndex(loops.index.from(row, 0).data, indexType), loops.extent) * loops.indexedStep;
  };
  for (int64_t row = 0; row < loops.rows; ++row) {
    if (row + kFarRowsFactor * ahead < loops.rows) prefetchFarRow(picked(row + kFarRowsFactor * ahead), rowBytes);
    const std::byte* const source = picked(row);
    if (rowBytes < kCacheLine) {
      std::memcpy(loops.values.from(row, 0).data, source, static_cast<size_t>(rowBytes));
      continue;
    }
    const std::byte* const later = picked(std::min(row + ahead, loops.rows - 1));
    runRow(copier, {.out = loops.values.from(row, 0).data,
                    .in = {source},
                    .count = loops.columns,
                    .streaming = streaming,
                    .ahead = {aheadOfRow(source, later, rowBytes)},
                    .outAhead = ahead * loops.values.rowStep});
  }
}

const char* gatherElements(const Job& job) {
  const View& self = job.inputs[node::GatherElements::self];
  const View& index = job.inputs[node::GatherElements::index];
  const int axis = job.axis(node::GatherElements::axis);
  checkIndices(index, IndexRange::into(self.shape[axis], job.attributes[node::GatherElements::wrap] != 0));
  return gatherChecked({self, index, job.outputs[0], axis});
}

}  // namespace

const char* gatherChecked(const IndexedOperands& operands) {
  const View& target = operands.values;
  const View& index = operands.index;
  Nest nest = operands.nest();
  nest.orderBy(IndexedOperands::kValues);
  Axis inner = nest.take(0);
  // A row as short as one element moves as one.
  int size = target.size();
  if (const int64_t bytes = saturatedProduct(inner.extent, size);
      bytes <= kWidestElement && std::has_single_bit(static_cast<uint64_t>(bytes)) &&
      inner.steps[IndexedOperands::kIndex] == 0 && inner.steps[IndexedOperands::kTable] == size &&
      inner.steps[IndexedOperands::kValues] == size) {
    size = static_cast<int>(bytes);
    inner = nest.take(0);
  }
  const Axis outer = nest.take(0);
  const bool byRows = size == target.size() && operands.isRow(inner) && inner.steps[IndexedOperands::kValues] == size;
  const int64_t block = byRows ? kBlockElements : kGatheredOfTask;
  const int64_t columns = std::min(inner.extent, block);
  const int64_t rows = block / columns;
  const int64_t workBytes =
      byRows ? operands.trafficBytes() : saturatedProduct(elementCount(index.shape), kBytesPerScatteredElement / 2);
  nest.insert(0, inPieces(outer, rows));
  nest.insert(0, inPieces(inner, columns));

  const bool streaming = byRows && operands.trafficBytes() / 2 >= machine().streamingFromBytes;
  const Kernel copier = copyKernel(target.size());
  const IndexedKernel gather = gatherKernel(size, index.dtype);
  forRanges(nest.count(), workBytes, [&](int64_t begin, int64_t end) {
    for (Cursor cursor(nest, begin); begin < end; ++begin, cursor.advance()) {
      const IndexedLoops loops =
          operands.loops(cursor, pieceOf(outer, rows, cursor.turn(1)), pieceOf(inner, columns, cursor.turn(0)));
      byRows ? gatherRows(loops, index.dtype, copier, streaming) : gather(loops);
    }
    if (streaming) finishStreaming();
  });
  if (!byRows) return "gather elements";
  return streaming ? "gather rows, streaming" : "gather rows";
}

const NodeTraits traits::kGatherElements{.run = gatherElements, .writesAnyView = true};

}  // namespace foothill::backends::cpu
