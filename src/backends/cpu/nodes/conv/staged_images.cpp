#include "backends/cpu/nodes/conv/staged_images.h"

#include <algorithm>

#include "backends/cpu/loop/map.h"
#include "backends/cpu/loop/threads.h"
#include "backends/cpu/loop/tuning.h"

namespace foothill::backends::cpu {
namespace {

// Builds the offsets of all positions of a nest, in row-major order, from its innermost axis outward.
class OffsetTable {
 public:
  explicit OffsetTable(int64_t* offsets) : offsets_(offsets) { offsets[0] = 0; }

  template <class OffsetOf>
  void addAxis(int64_t extent, const OffsetOf& offsetOf) {
    for (int64_t turn = extent - 1; turn >= 0; --turn) {
      const int64_t offset = offsetOf(turn);
      std::transform(offsets_, offsets_ + count_, offsets_ + turn * count_,
                     [=](int64_t inner) { return inner + offset; });
    }
    count_ *= extent;
  }
  void addEvenAxis(int64_t extent, int64_t stride, int64_t step = 1) {
    addAxis(extent, [=](int64_t turn) { return turn * step * stride; });
  }

 private:
  int64_t* offsets_;
  int64_t count_ = 1;
};

}  // namespace

StagedImages::StagedImages(const Job& job)
    : x_(job.inputs[node::Convolution::x]), w_(job.inputs[node::Convolution::w]) {
  const Dims results = job.outputs[0].shape;
  const int rank = results.size();
  window_.axes = rank - kFirstImageAxis;
  shape_ = Shape(x_.shape);
  for (int i = 0; i < window_.axes; ++i) {
    const int axis = kFirstImageAxis + i;
    const int64_t* numbers = &job.attributes[3 * static_cast<size_t>(i)];
    window_[i] = {x_.shape[axis], w_.shape[axis], results[axis] > 1 ? numbers[0] : 1, numbers[1], numbers[2], 0,
                  results[axis]};
    shape_[axis] = window_[i].reach();
  }
  const Slide& last = window_[window_.axes - 1];
  batchInside_ = w_.shape[1] >= kPackedFromFilters && results[0] >= kBatchInsideFrom && last.count < kShortResultRow &&
                 elementCount(results.part(kFirstImageAxis, rank)) < kOwnPanelsFromResults;
  phases_ = std::min(last.stride, last.span());
  shape_[rank - 1] = phases_ * divideUp(last.reach(), last.stride);
  depth_ = elementCount(w_.shape.part(2, rank));
  runsOfImage_ = elementCount(results.part(kFirstImageAxis, rank - 1));
}

int64_t StagedImages::bytes() const {
  const __int128_t offsets = __int128_t{depth_} + saturatedProduct(runsOfImage_, shape_[0]);
  const __int128_t floats = __int128_t{elementCount(shape_)} + kPatchSlack + kPatchSlack;
  return static_cast<int64_t>(std::min<__int128_t>(offsets * sizeof(int64_t) + floats * sizeof(float), INT64_MAX));
}

int64_t StagedImages::tapOffset(int axis, int64_t tap) const {
  const Slide& slide = window_[axis];
  // The weights are read in the order of memory.
  const int64_t place = (w_.strides[kFirstImageAxis + axis] < 0 ? slide.size - 1 - tap : tap) * slide.dilation;
  if (axis < window_.axes - 1) return place * strides_[kFirstImageAxis + axis];
  return (place % slide.stride * divideUp(slide.reach(), slide.stride) + place / slide.stride) *
         strides_[kFirstImageAxis + axis];
}

void StagedImages::copyPhase(int64_t phase) const {
  Shape shape(x_.shape);
  Shape steps(x_.strides);
  int64_t from = 0;
  int64_t to = 0;
  for (int i = 0; i < window_.axes; ++i) {
    const Slide& slide = window_[i];
    const int axis = kFirstImageAxis + i;
    const bool last = i == window_.axes - 1;
    const int64_t step = last ? slide.stride : 1, first = (last ? phase : 0) - slide.before;
    const int64_t length = divideUp(slide.reach(), step), skipped = countBelow(0, first, step);
    shape[axis] = std::min(length, countBelow(slide.extent, first, step)) - skipped;
    if (shape[axis] <= 0) return;
    from += (first + skipped * step) * steps[axis];
    to += ((last ? phase * length : 0) + skipped) * strides_[axis];
    steps[axis] = shape[axis] > 1 ? steps[axis] * step : 0;
  }
  copy({reinterpret_cast<std::byte*>(images_ + to), DType::kF32, shape, strides_},
       {x_.data + from * x_.size(), x_.dtype, shape, steps});
}

void StagedImages::fill(std::byte* memory) {
  strides_ = denseStrides(shape_);
  if (batchInside_) {
    for (int axis = 1; axis < shape_.size(); ++axis) strides_[axis] *= shape_[0];
    strides_[0] = 1;
  }
  rows_ = reinterpret_cast<int64_t*>(memory);
  runs_ = rows_ + depth_;
  images_ = reinterpret_cast<float*>(runs_ + runsOfImage_ * shape_[0]) + kPatchSlack;

  OffsetTable rows(rows_);
  OffsetTable runs(runs_);
  for (int i = window_.axes - 1; i >= 0; --i) {
    rows.addAxis(window_[i].size, [&](int64_t tap) { return tapOffset(i, tap); });
    if (i < window_.axes - 1) runs.addEvenAxis(window_[i].count, strides_[kFirstImageAxis + i], window_[i].stride);
  }
  rows.addEvenAxis(shape_[2], strides_[2]);
  if (!batchInside_) runs.addEvenAxis(shape_[0], strides_[0]);

  const int64_t floats = elementCount(shape_) + 2 * kPatchSlack;
  forRanges(floats, floats * int64_t{sizeof(float)},
            [&](int64_t begin, int64_t end) { std::fill_n(images_ - kPatchSlack + begin, end - begin, 0.0F); });
  for (int64_t phase = 0; phase < phases_; ++phase) copyPhase(phase);
}

Patches StagedImages::patches(int64_t first, int64_t count, int64_t group) const {
  const int64_t inRun = batchInside_ ? count : 1;
  return {images_ + first * strides_[0] + group * strides_[1],
          {rows_, static_cast<size_t>(depth_)},
          {runs_, static_cast<size_t>(count / inRun * runsOfImage_)},
          window_[window_.axes - 1].count * inRun};
}

}  // namespace foothill::backends::cpu
