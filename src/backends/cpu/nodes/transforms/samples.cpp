#include <algorithm>

#include "backends/cpu/loop/dense.h"
#include "backends/cpu/loop/threads.h"
#include "backends/cpu/nodes/traits.h"
#include "kernels/cpu/transforms/samples.h"

namespace foothill::backends::cpu {
namespace {

constexpr int64_t kBytesPerSample = 128;

// The three nodes have their coordinates in the same places.
class SampledPoints {
 public:
  SampledPoints(const Job& job, Dims images)
      : shape_(images),
        count_(job.inputs[node::BilinearSamples::rows].shape[1]),
        rows_(Dense<float>::reading(job.inputs[node::BilinearSamples::rows])),
        columns_(Dense<float>::reading(job.inputs[node::BilinearSamples::columns])) {}

  int64_t count() const { return count_; }
  int64_t workBytes() const { return saturatedProduct(shape_[0] * shape_[1] * count_, kBytesPerSample); }
  Points of(int64_t image, int64_t first, int64_t count) const {
    return {static_cast<int32_t>(shape_[2]), static_cast<int32_t>(shape_[3]), &rows_[image * count_ + first],
            &columns_[image * count_ + first], count};
  }

  // Calls use(samples, the place of their first point in [N, P]) on threads.
  template <class Use>
  void forPieces(const float* images, float* values, const Use& use) const {
    constexpr int64_t kPointsOfTask = 1024;
    const int64_t tasks = divideUp(count_, kPointsOfTask);
    forRanges(shape_[0] * tasks, workBytes(), [&](int64_t begin, int64_t end) {
      for (int64_t task = begin; task < end; ++task) {
        const int64_t image = task / tasks, first = task % tasks * kPointsOfTask;
        use(Samples{of(image, first, std::min(kPointsOfTask, count_ - first)),
                    images + image * elementCount(shape_.part(1, 4)), shape_[1],
                    values + image * shape_[1] * count_ + first, count_},
            image * count_ + first);
      }
    });
  }

 private:
  Dims shape_;
  int64_t count_;
  Dense<float> rows_;
  Dense<float> columns_;
};

const char* runBilinearSamples(const Job& job) {
  const View& x = job.inputs[node::BilinearSamples::x];
  const auto images = Dense<float>::reading(x), results = Dense<float>::writing(job.outputs[0]);
  SampledPoints(job, x.shape).forPieces(images.data(), results.data(), [](const Samples& samples, int64_t /*first*/) {
    sampleBilinear(samples);
  });
  results.finish();
  return "gathered samples";
}

const char* runBilinearSlopes(const Job& job) {
  const View& x = job.inputs[node::BilinearSlopes::x];
  const auto images = Dense<float>::reading(x), grad = Dense<float>::reading(job.inputs[node::BilinearSlopes::grad]);
  const auto ofRows = Dense<float>::writing(job.outputs[0]), ofColumns = Dense<float>::writing(job.outputs[1]);
  SampledPoints(job, x.shape).forPieces(images.data(), grad.data(), [&](const Samples& samples, int64_t first) {
    findBilinearSlopes(samples, &ofRows[first], &ofColumns[first]);
  });
  ofRows.finish();
  ofColumns.finish();
  return "gathered slopes";
}

const char* runBilinearSpread(const Job& job) {
  const Dims shape = job.outputs[0].shape;
  const SampledPoints points(job, shape);
  const auto grad = Dense<float>::reading(job.inputs[node::BilinearSpread::grad]),
             planes = Dense<float>::writing(job.outputs[0]);
  forRanges(shape[0] * shape[1], points.workBytes(), [&](int64_t begin, int64_t end) {
    for (int64_t plane = begin; plane < end; ++plane) {
      spreadBilinear(points.of(plane / shape[1], 0, points.count()), &grad[plane * points.count()],
                     &planes[plane * shape[2] * shape[3]]);
    }
  });
  planes.finish();
  return "spread samples";
}

}  // namespace

const NodeTraits traits::kBilinearSamples{.run = runBilinearSamples};
const NodeTraits traits::kBilinearSlopes{.run = runBilinearSlopes};
const NodeTraits traits::kBilinearSpread{.run = runBilinearSpread};

}  // namespace foothill::backends::cpu
