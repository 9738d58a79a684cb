#include "backends/cpu/indexed/scatter_ranges.h"

#include <algorithm>
#include <vector>

#include "backends/cpu/map.h"
#include "backends/cpu/threads.h"
#include "base/index_fault.h"
#include "kernels/cpu/indexed.h"

namespace foothill::backends::cpu {
namespace {

// The indices of a ScatterRanges node: [N] starts, or [N, 2] batches and starts.
class Ranges {
 public:
  explicit Ranges(const View& indices) : indices_(indices), namesBatches_(indices.shape.size() == 2) {}

  int64_t count() const { return indices_.shape[0]; }
  int64_t batch(int64_t range) const { return namesBatches_ ? at(range, 0) : range; }
  int64_t start(int64_t range) const { return at(range, namesBatches_ ? 1 : 0); }

  void check(IndexRange batches, IndexRange starts) const {
    for (int64_t range = 0; range < count(); ++range) {
      if (namesBatches_) check("batch", range, 0, batches);
      check("start", range, namesBatches_ ? 1 : 0, starts);
    }
  }

  // Whether no two ranges of this length share an element.
  bool areApart(int64_t length) const {
    if (!namesBatches_) return true;
    std::vector<std::pair<int64_t, int64_t>> places;
    for (int64_t range = 0; range < count(); ++range) places.emplace_back(batch(range), start(range));
    std::sort(places.begin(), places.end());
    const auto meet = [&](const auto& a, const auto& b) { return a.first == b.first && b.second - a.second < length; };
    return std::adjacent_find(places.begin(), places.end(), meet) == places.end();
  }

 private:
  int64_t at(int64_t range, int64_t column) const {
    const int64_t element = range * indices_.strides[0] + (column == 0 ? 0 : indices_.strides[1]);
    return loadIndex(indices_.data + element * indices_.size(), indices_.dtype);
  }

  void check(const char* role, int64_t range, int64_t column, IndexRange valid) const {
    const int64_t value = at(range, column);
    if (!valid.contains(value)) failOnIndex(role, value, valid, Shape{range, column}, indices_.shape, indices_.strides);
  }

  const View& indices_;
  bool namesBatches_;
};

}  // namespace

const char* scatterRanges(const Program& updates, Dims shape, const View& self, const View& indices, int axis) {
  const View& target = updates.views()[Program::kTarget];
  const Ranges ranges(indices);
  ranges.check(IndexRange::into(target.shape[0], false), {0, target.shape[axis] - shape[axis]});
  if (!self.sameAs(target)) runProgram(Program(target, self));

  Nest nest(shape, updates.views());
  const Axis byRange = nest.take(nest.levelOf(0));
  const Tiling tiling(updates, nest, ranges.count());
  const Origins firstOrigins = originsOf(updates);
  const auto originsOfRange = [&](int64_t range) {
    Origins origins = firstOrigins;
    for (int view = 1; view < nest.operands(); ++view) origins[view] += range * byRange.steps[view];
    origins[Program::kTarget] += ranges.batch(range) * byRange.steps[Program::kTarget] +
                                 ranges.start(range) * target.strides[axis] * target.size();
    return origins;
  };

  // Threads share the blocks of as many ranges at a time as cannot meet.
  const int64_t blocks = tiling.blocks.count();
  const bool inOrder = threadsFor(tiling.trafficBytes) > 1 && !ranges.areApart(shape[axis]);
  const int64_t together = inOrder ? 1 : ranges.count();
  for (int64_t first = 0; first < ranges.count(); first += together) {
    forRanges(together * blocks, tiling.trafficBytes / (inOrder ? ranges.count() : 1), [&](int64_t begin, int64_t end) {
      MapWorker worker(updates, tiling);
      for (int64_t range = begin / blocks; range * blocks < end; ++range) {
        worker.runBlocks(originsOfRange(first + range), std::max<int64_t>(begin - range * blocks, 0),
                         std::min(end - range * blocks, blocks));
      }
    });
  }
  return tiling.streaming ? "scatter ranges, streaming" : "scatter ranges";
}

}  // namespace foothill::backends::cpu
