#include <algorithm>

#include "backends/cpu/indexed/range_rows.h"
#include "backends/cpu/map.h"
#include "backends/cpu/ordered_copy.h"
#include "backends/cpu/threads.h"
#include "backends/cpu/traits.h"
#include "backends/cpu/tuning.h"

namespace foothill::backends::cpu {
namespace {

// Runs the program of the updates so that each range lands in its place.
class RangeWriter {
 public:
  RangeWriter(const Program& updates, Dims shape, const Ranges& ranges, int axis)
      : updates_(updates),
        target_(updates.views()[Program::kTarget]),
        shape_(shape),
        ranges_(ranges),
        axis_(axis),
        nest_(shape, updates.views()),
        byRange_(nest_.take(nest_.levelOf(0))) {}

  const char* run() const {
    const int64_t rangeBytes = nest_.count() * target_.size();
    if (rangeBytes > kShortRangeBytes || ranges_.count() == 1) return writeOneByOne();
    const int64_t batch = kBufferBytes / rangeBytes;
    const int64_t traffic = ranges_.count() * rangeBytes * kBytesPerShortRangeByte;
    forRanges(divideUp(ranges_.count(), batch), mayShare(traffic) ? traffic : 0, [&](int64_t begin, int64_t end) {
      for (int64_t first = begin * batch; first < end * batch; first += batch) {
        writeTogether(first, std::min(batch, ranges_.count() - first));
      }
    });
    return "scatter short ranges";
  }

 private:
  static constexpr int64_t kBufferBytes = 16 << 10;
  // Reading an update and reaching its place take about this many times as long as writing it.
  static constexpr int64_t kBytesPerShortRangeByte = 8;

  bool mayShare(int64_t trafficBytes) const { return threadsFor(trafficBytes) == 1 || ranges_.areApart(); }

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

  const char* writeOneByOne() const {
    const Tiling tiling(updates_, nest_, ranges_.count());
    // Threads share the blocks of as many ranges at a time as cannot meet.
    const int64_t blocks = tiling.blocks.count();
    const int64_t together = mayShare(tiling.trafficBytes) ? ranges_.count() : 1;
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

  void writeTogether(int64_t first, int64_t count) const {
    alignas(kCacheLine) std::byte buffer[kBufferBytes];
    constexpr int kBuffer = 1;
    Nest computing = nest_;
    computing.insert(computing.rank(), byRange_);
    computing[nest_.rank()].extent = count;
    Nest placing(Dims(shape_.begin() + 1, nest_.rank()), std::array{slice(), slice()});
    int64_t rangeBytes = target_.size();
    for (int level = 0; level < nest_.rank(); rangeBytes *= nest_[level++].extent) {
      computing[level].steps[Program::kTarget] = placing[level].steps[kBuffer] = rangeBytes;
    }
    computing[nest_.rank()].steps[Program::kTarget] = rangeBytes;

    const Tiling tiling(updates_, computing, 1);
    MapWorker(updates_, tiling).runBlocks(originsFrom(first, buffer), 0, tiling.blocks.count());
    const OrderedCopy place(placing, target_.size());
    for (int64_t range = 0; range < count; ++range) place(placeOf(first + range), buffer + range * rangeBytes);
  }

  View slice() const {
    return {target_.data,
            target_.dtype,
            {target_.shape.begin() + 1, nest_.rank()},
            {target_.strides.begin() + 1, nest_.rank()}};
  }

  const Program& updates_;
  const View& target_;
  Dims shape_;
  const Ranges& ranges_;
  int axis_;
  Nest nest_;  // over one range
  Axis byRange_;
};

const char* scatterRanges(const Job& job) {
  const View& target = job.outputs[0];
  const Dims shape = job.inputs[2].shape;
  const int axis = job.axis(0);
  const Ranges ranges(job.inputs[1], target.shape, axis, shape[axis]);
  if (!job.inputs[0].sameAs(target)) copy(target, job.inputs[0]);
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
