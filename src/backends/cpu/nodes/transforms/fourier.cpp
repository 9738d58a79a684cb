// In F64, since factors of F32 lose digits on long rows.
#include <algorithm>

#include "backends/cpu/loop/map.h"
#include "backends/cpu/loop/threads.h"
#include "backends/cpu/nodes/traits.h"
#include "kernels/cpu/transforms/fourier.h"

namespace foothill::backends::cpu {
namespace {

// Copies `count` rows of a matrix, from `first` on, to or from lanes, part by part. An element there has `pitch` parts.
void moveRows(const View& matrix, int64_t first, int64_t count, double* held, int64_t lanes, int64_t pitch,
              bool inwards) {
  const int64_t parts = isComplex(matrix.dtype) ? 2 : 1;
  const DType real = matrix.size() / parts == sizeOf(DType::kF32) ? DType::kF32 : DType::kF64;
  const Shape shape{count, matrix.shape[1], parts};
  const Shape strides{count > 1 ? matrix.strides[0] * parts : 0, matrix.strides[1] * parts, parts - 1};
  const Shape heldStrides{count > 1 ? 1 : 0, shape[1] > 1 ? pitch * lanes : 0, (parts - 1) * lanes};
  const View rows{matrix.data + first * matrix.strides[0] * matrix.size(), real, shape, strides};
  const View inLanes{reinterpret_cast<std::byte*>(held), DType::kF64, shape, heldStrides};
  runProgramHere(inwards ? ProgramBuilder(inLanes, rows) : ProgramBuilder(rows, inLanes));
}

const char* runFourier(const Job& job) {
  constexpr int64_t kBytesPerElement = 64, kLongestInLanes = 4096;
  const View &x = job.inputs[node::Fourier::x], &y = job.outputs[0];
  const int64_t rows = x.shape[0], length = x.shape[1];
  // Half the spectrum of a real row takes a transform of half the length.
  const bool halved = !isComplex(x.dtype) && length % 2 == 0 && y.shape[1] <= length / 2 + 1;
  const int64_t lanes = 2 * rows > fourierLanes() && length <= kLongestInLanes ? fourierLanes() : 1;
  const auto rowsIn = [&](int64_t group) { return std::min(lanes, rows - group * lanes); };
  const auto load = [&](int64_t group, double* signal) {
    moveRows(x, group * lanes, rowsIn(group), signal, lanes, halved ? 1 : 2, true);
  };
  const auto store = [&](int64_t group, double* spectrum) {
    moveRows(y, group * lanes, rowsIn(group), spectrum, lanes, 2, false);
  };
  forRanges(divideUp(rows, lanes), saturatedProduct(elementCount(x.shape), kBytesPerElement),
            [&](int64_t begin, int64_t end) {
              transformGroups({halved ? length / 2 : length, halved, lanes, begin, end, load, store});
            });
  return lanes > 1 ? "transforms in lanes" : "transforms";
}

}  // namespace

const NodeTraits traits::kFourier{.run = runFourier, .writesAnyView = true};

}  // namespace foothill::backends::cpu
