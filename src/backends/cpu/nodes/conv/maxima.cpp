// A task is a band of the results of a vector of planes.
#include <vector>

#include "backends/cpu/loop/threads.h"
#include "backends/cpu/loop/tuning.h"
#include "backends/cpu/nodes/matmul/float_buffer.h"
#include "backends/cpu/nodes/traits.h"
#include "ir/window.h"
#include "kernels/cpu/lanes/arithmetic.h"

namespace foothill::backends::cpu {
namespace {

// `numbers` are the size, stride, dilation and padding.
std::vector<LaneWindow> windowsOf(int64_t extent, int64_t count, const int64_t* numbers) {
  std::vector<LaneWindow> windows(count);
  for (int64_t result = 0; result < count; ++result) {
    int64_t first = result * extent / count, taps = divideUp((result + 1) * extent, count) - first;
    if (numbers[0] > 0) {
      const int64_t start = result * numbers[1] - numbers[3], skipped = countBelow(0, start, numbers[2]);
      taps = std::max<int64_t>(std::min(numbers[0], countBelow(extent, start, numbers[2])) - skipped, 0);
      first = taps > 0 ? start + skipped * numbers[2] : 0;
    }
    windows[result] = {static_cast<int32_t>(first), static_cast<int32_t>(taps)};
  }
  return windows;
}

const char* runWindowMaxima(const Job& job) {
  const View &x = job.inputs[0], &values = job.outputs[0], &places = job.outputs[1];
  const int64_t lanes = laneCount(), width = x.shape[2], rowStep = job.attributes[2], results = values.shape[2];
  const auto rows = windowsOf(x.shape[1], values.shape[1], &job.attributes[0]),
             columns = windowsOf(width, results, &job.attributes[4]);
  const int64_t band = std::clamp<int64_t>(kLaneVectors / width * values.shape[1] / x.shape[1], 1, values.shape[1]);
  const int64_t bands = divideUp(values.shape[1], band);
  const auto planesOf = [&](const View& view, int64_t plane, int64_t row) {
    // The places pass through as the bits of F32.
    return Planes{view.data + (plane * view.strides[0] + row * view.strides[1]) * view.size(),
                  isInteger(view.dtype) ? DType::kF32 : view.dtype,
                  std::min(lanes, x.shape[0] - plane),
                  view.strides[0],
                  view.strides[1],
                  view.strides[2]};
  };
  forRanges(divideUp(x.shape[0], lanes) * bands, saturatedProduct(elementCount(x.shape), 16),
            [&](int64_t begin, int64_t end) {
              const FloatBuffer found(2 * band * results * lanes);
              FloatBuffer image(0);
              for (int64_t task = begin, room = 0; task < end; ++task) {
                const int64_t plane = task / bands * lanes, first = task % bands * band;
                const auto own = std::span(rows).subspan(first, std::min(band, values.shape[1] - first));
                int64_t top = x.shape[1] - 1, bottom = 0;
                for (const LaneWindow window : own) {
                  if (window.count > 0) top = std::min<int64_t>(top, window.first);
                  bottom = std::max(bottom, window.first + (window.count - 1) * rowStep);
                }
                const int64_t height = std::max<int64_t>(bottom - top + 1, 1);
                if (height > room) image = FloatBuffer((room = height) * width * lanes);
                intoLanes(planesOf(x, plane, top), {image.data(), height, width, width});
                const LaneRows greatest{found.data(), std::ssize(own), results, results},
                    where{found.data() + band * results * lanes, greatest.rows, results, results};
                findMaxima({image.data(), top * width, width, x.shape[1] * width - 1, own, columns, rowStep,
                            job.attributes[6], greatest.data, where.data});
                outOfLanes(greatest, planesOf(values, plane, first));
                outOfLanes(where, planesOf(places, plane, first));
              }
            });
  return "planes in lanes";
}

}  // namespace

const NodeTraits traits::kWindowMaxima{.run = runWindowMaxima, .writesAnyView = true};

}  // namespace foothill::backends::cpu
