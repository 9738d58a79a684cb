#include <algorithm>

#include "backends/cpu/loop/map.h"
#include "backends/cpu/loop/threads.h"
#include "backends/cpu/nodes/indexed/range_rows.h"
#include "backends/cpu/nodes/traits.h"

namespace foothill::backends::cpu {
namespace {

// Runs the program of the updates so that each range lands in its place.
class RangeWriter {
 public:
  RangeWriter(const Program& updates, Dims shape, const Ranges& ranges, int axis)
      : updates_(updates),
        target_(updates.views()[Program::kTarget]),
        ranges_(ranges),
        axis_(axis),
        nest_(shape, updates.views()),
        byRange_(nest_.take(nest_.levelOf(0))) {}

  const char* run() const {
    const Tiling tiling(updates_, nest_, ranges_.count());
    // Threads share the blocks of as many ranges at a time as cannot meet.
    const int64_t blocks = tiling.blocks.count();
    const int64_t together = threadsFor(tiling.trafficBytes) == 1 || ranges_.areApart() ? ranges_.count() : 1;
    for (int64_t first = 0; first < ranges_.count(); first += together) {
      forRanges(together * blocks, tiling.trafficBytes / ranges_.count() * together, [&](int64_t begin, int64_t end) {
        MapWorker worker(updates_, tiling);
        for (int64_t range = begin / blocks; range * blocks < end; ++range) {
          worker.runBlocks(originsFrom(first + range, placeOf(first + range)),
                           std::max<int64_t>(begin - range * blocks, 0), std::min(end - range * blocks, blocks));
        }
      });
    }
    return tiling.streaming ? "scatter ranges, streaming" : "scatter ranges";
  }

 private:
  std::byte* placeOf(int64_t range) const {
    return target_.data + ranges_.batch(range) * byRange_.steps[Program::kTarget] +
           ranges_.start(range) * target_.strides[axis_] * target_.size();
  }

  Origins originsFrom(int64_t range, std::byte* target) const {
    Origins origins{target};
    for (int view = 1; view < nest_.operands(); ++view)
      origins[view] = updates_.views()[view].data + range * byRange_.steps[view];
    return origins;
  }

  const Program& updates_;
  const View& target_;
  const Ranges& ranges_;
  int axis_;
  Nest nest_;  // over one range
  Axis byRange_;
};

const char* scatterRanges(const Job& job) {
  const View& target = job.outputs[0];
  const Dims shape = job.inputs[node::ScatterRanges::updates].shape;
  const int axis = job.axis(node::ScatterRanges::axis);
  const Ranges ranges(job.inputs[node::ScatterRanges::indices], target.shape, axis, shape[axis]);
  if (!job.inputs[node::ScatterRanges::self].sameAs(target)) copy(target, job.inputs[node::ScatterRanges::self]);
  if (writeRangeRows(job.program, target, ranges, axis)) return "scatter range rows";

  View views[kMaxOperands];
  std::ranges::copy(job.program.views(), views);
  views[Program::kTarget] = target;
  const Program updates({views, job.program.views().size()}, job.program.instructions(), job.program.cost());
  return RangeWriter(updates, shape, ranges, axis).run();
}

}  // namespace

const NodeTraits traits::kScatterRanges{
    .run = scatterRanges, .writesAnyView = true, .inPlaceInput = 0, .fusedInput = 2};

}  // namespace foothill::backends::cpu
