#include <algorithm>

#include "backends/cpu/loop/dense.h"
#include "backends/cpu/loop/threads.h"
#include "backends/cpu/nodes/traits.h"
#include "kernels/cpu/transforms/samples.h"

namespace foothill::backends::cpu {
namespace {

const char* runBilinearSamples(const Job& job) {
  using Node = node::BilinearSamples;
  constexpr int64_t kPointsOfTask = 1024, kBytesPerSample = 128;
  const Dims shape = job.inputs[Node::x].shape;
  const auto images = Dense<float>::reading(job.inputs[Node::x]), rows = Dense<float>::reading(job.inputs[Node::rows]),
             columns = Dense<float>::reading(job.inputs[Node::columns]),
             results = Dense<float>::writing(job.outputs[0]);
  const int64_t points = job.outputs[0].shape[2], tasks = divideUp(points, kPointsOfTask);
  forRanges(shape[0] * tasks, saturatedProduct(elementCount(job.outputs[0].shape), kBytesPerSample),
            [&](int64_t begin, int64_t end) {
              for (int64_t task = begin; task < end; ++task) {
                const int64_t image = task / tasks, first = task % tasks * kPointsOfTask;
                sampleBilinear(
                    {&images[image * elementCount(shape.part(1, 4))], shape[1], static_cast<int32_t>(shape[2]),
                     static_cast<int32_t>(shape[3]), &rows[image * points + first], &columns[image * points + first],
                     std::min(kPointsOfTask, points - first), &results[image * shape[1] * points + first], points});
              }
            });
  results.finish();
  return "gathered samples";
}

}  // namespace

const NodeTraits traits::kBilinearSamples{.run = runBilinearSamples};

}  // namespace foothill::backends::cpu
