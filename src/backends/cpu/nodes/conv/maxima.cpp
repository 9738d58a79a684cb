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

// Some windows along one axis, and the elements from the first that they read to the last.
struct WindowRun {
  WindowRun(std::span<const LaneWindow> all, int64_t first, int64_t most, int64_t step, int64_t extent)
      : windows(all.subspan(first, std::min(most, std::ssize(all) - first))), first(first), low(extent - 1) {
    int64_t high = 0;
    for (const LaneWindow window : windows) {
      if (window.count > 0) low = std::min<int64_t>(low, window.first);
      high = std::max(high, window.first + (window.count - 1) * step);
    }
    length = std::max<int64_t>(high - low + 1, 1);
  }

  std::span<const LaneWindow> windows;
  int64_t first;
  int64_t low;
  int64_t length;
};

const char* runWindowMaxima(const Job& job) {
  const View &x = job.inputs[0], &values = job.outputs[0], &places = job.outputs[1];
  const int64_t lanes = laneCount(), width = x.shape[2], rowStep = job.attributes[2], columnStep = job.attributes[6];
  const auto rows = windowsOf(x.shape[1], values.shape[1], &job.attributes[0]),
             columns = windowsOf(width, values.shape[2], &job.attributes[4]);
  const int64_t band = std::clamp<int64_t>(kLaneVectors / width * values.shape[1] / x.shape[1], 1, values.shape[1]);
  const int64_t bands = divideUp(values.shape[1], band);
  // A single row is cut along its length.
  const int64_t results = x.shape[1] > 1 ? values.shape[2] : divideUp(values.shape[2], divideUp(width, kLaneVectors));
  const int64_t pieces = divideUp(values.shape[2], results);
  const auto planesOf = [&](const View& view, int64_t plane, int64_t row, int64_t column) {
    // The places pass through as the bits of F32.
    return Planes{
        view.data + (plane * view.strides[0] + row * view.strides[1] + column * view.strides[2]) * view.size(),
        isInteger(view.dtype) ? DType::kF32 : view.dtype,
        std::min(lanes, x.shape[0] - plane),
        view.strides[0],
        view.strides[1],
        view.strides[2]};
  };
  forRanges(divideUp(x.shape[0], lanes) * bands * pieces, saturatedProduct(elementCount(x.shape), 16),
            [&](int64_t begin, int64_t end) {
              const FloatBuffer found(2 * band * results * lanes);
              FloatBuffer image(0);
              for (int64_t task = begin, room = 0; task < end; ++task) {
                const int64_t plane = task / pieces / bands * lanes;
                const WindowRun down(rows, task / pieces % bands * band, band, rowStep, x.shape[1]);
                WindowRun across(columns, task % pieces * results, results, columnStep, width);
                if (pieces == 1) across.low = 0, across.length = width;
                if (down.length * across.length > room)
                  image = FloatBuffer((room = down.length * across.length) * lanes);
                intoLanes(planesOf(x, plane, down.low, across.low),
                          {image.data(), down.length, across.length, across.length});
                const int64_t count = std::ssize(across.windows);
                const LaneRows greatest{found.data(), std::ssize(down.windows), count, count},
                    where{found.data() + band * results * lanes, greatest.rows, count, count};
                findMaxima({image.data(), down.low * width + across.low, width, x.shape[1] * width - 1, down.windows,
                            across.windows, rowStep, columnStep, greatest.data, where.data});
                outOfLanes(greatest, planesOf(values, plane, down.first, across.first));
                outOfLanes(where, planesOf(places, plane, down.first, across.first));
              }
            });
  return "planes in lanes";
}

}  // namespace

const NodeTraits traits::kWindowMaxima{.run = runWindowMaxima, .writesAnyView = true};

}  // namespace foothill::backends::cpu
