// In F64, since factors of F32 lose digits on long rows.
#include <algorithm>

#include "backends/cpu/loop/map.h"
#include "backends/cpu/loop/threads.h"
#include "backends/cpu/nodes/traits.h"
#include "kernels/cpu/transforms/fourier.h"

namespace foothill::backends::cpu {
namespace {

// Copies the first `count` rows of a matrix to or from lanes, part by part. An element there has `pitch` parts.
void moveRows(const View& matrix, int64_t count, double* held, int64_t lanes, int64_t pitch, bool inwards) {
  const int64_t parts = isComplex(matrix.dtype) ? 2 : 1;
  const DType real = matrix.size() / parts == sizeOf(DType::kF32) ? DType::kF32 : DType::kF64;
  const Shape shape{count, matrix.shape[1], parts};
  const Shape strides{count > 1 ? matrix.strides[0] * parts : 0, matrix.strides[1] * parts, parts - 1};
  const Shape heldStrides{count > 1 ? 1 : 0, shape[1] > 1 ? pitch * lanes : 0, (parts - 1) * lanes};
  const View rows{matrix.data, real, shape, strides};
  const View inLanes{reinterpret_cast<std::byte*>(held), DType::kF64, shape, heldStrides};
  runProgramHere(inwards ? ProgramBuilder(inLanes, rows) : ProgramBuilder(rows, inLanes));
}

const char* runFourier(const Job& job) {
  constexpr int64_t kBytesPerElement = 64, kLongestInLanes = 4096;
  const View &x = job.inputs[node::Fourier::x], &y = job.outputs[0];
  const int64_t rows = x.shape[1], length = x.shape[2];
  // Half the spectrum of a real row takes a transform of half the length.
  const bool halved = !isComplex(x.dtype) && length % 2 == 0 && y.shape[2] <= length / 2 + 1;
  const int64_t lanes = 2 * rows > fourierLanes() && length <= kLongestInLanes ? fourierLanes() : 1;
  const int64_t groups = divideUp(rows, lanes);
  const auto rowsIn = [&](int64_t group) { return std::min(lanes, rows - group % groups * lanes); };
  const auto matrixOf = [&](const View& all, int64_t group) {
    const int64_t first = group / groups * all.strides[0] + group % groups * lanes * all.strides[1];
    return View{all.data + first * all.size(), all.dtype, all.shape.part(1, 3), all.strides.part(1, 3)};
  };
  const auto load = [&](int64_t group, double* signal) {
    moveRows(matrixOf(x, group), rowsIn(group), signal, lanes, halved ? 1 : 2, true);
  };
  const auto store = [&](int64_t group, double* spectrum) {
    const View to = matrixOf(y, group);
    if (to.dtype == DType::kC64 && to.strides[0] == 1 && lanes > 1)
      return storeSpectra(spectrum, to.shape[1], rowsIn(group), {to.data, to.strides[1] * to.size()});
    moveRows(to, rowsIn(group), spectrum, lanes, 2, false);
  };
  forRanges(x.shape[0] * groups, saturatedProduct(elementCount(x.shape), kBytesPerElement),
            [&](int64_t begin, int64_t end) {
              transformGroups({halved ? length / 2 : length, halved, lanes, begin, end, load, store});
            });
  return lanes > 1 ? "transforms in lanes" : "transforms";
}

}  // namespace

const NodeTraits traits::kFourier{.run = runFourier, .writesAnyView = true};

}  // namespace foothill::backends::cpu
