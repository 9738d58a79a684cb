#include <algorithm>

#include "backends/cpu/loop/dense.h"
#include "backends/cpu/loop/threads.h"
#include "backends/cpu/nodes/matmul/float_buffer.h"
#include "backends/cpu/nodes/matmul/product.h"
#include "backends/cpu/nodes/traits.h"
#include "kernels/cpu/transforms/distances.h"

namespace foothill::backends::cpu {
namespace {

const char* runDistances(const Job& job) {
  constexpr int64_t kRowsOfTask = 512;
  const View &a = job.inputs[node::Distances::a], &b = job.inputs[node::Distances::b];
  const int64_t rows = a.shape[1], columns = b.shape[1], depth = a.shape[2];
  // Rows that the whole batch shares are not copied for each member.
  const Shape distinct{a.strides[0] == 0 ? 1 : a.shape[0], rows, depth};
  const auto left = Dense<float>::reading({a.data, a.dtype, distinct, a.strides});
  const auto results = Dense<float>::writing(job.outputs[0]);
  const int64_t panels = divideUp(columns, kDistanceColumns), tasks = divideUp(rows, kRowsOfTask) * panels;
  forRanges(a.shape[0] * tasks, saturatedProduct(elementCount(job.outputs[0].shape), depth),
            [&](int64_t begin, int64_t end) {
              const FloatBuffer panel(depth * kDistanceColumns);
              for (int64_t task = begin; task < end; ++task) {
                const int64_t member = task / tasks, row = task % tasks / panels * kRowsOfTask,
                              column = task % panels * kDistanceColumns;
                const int64_t width = std::min(kDistanceColumns, columns - column);
                Matrix right = matrixOf(b);
                right.data += member * b.strides[0] * b.size();
                if (width < kDistanceColumns) fillFloats(panel.data(), depth * kDistanceColumns, 0);
                widenMatrix(right.transposed().from(0, column), depth, width, {panel.data(), kDistanceColumns});
                sumDistances({{&left[(member % distinct[0] * rows + row) * depth], depth},
                              panel.data(),
                              {&results[(member * rows + row) * columns + column], columns},
                              std::min(kRowsOfTask, rows - row),
                              width,
                              depth},
                             job.attributes[node::Distances::power] == 2);
              }
            });
  results.finish();
  return "packed distances";
}

}  // namespace

const NodeTraits traits::kDistances{.run = runDistances};

}  // namespace foothill::backends::cpu
