#include "ops/pool/pooling.h"

#include <algorithm>

#include "math/axis.h"

namespace foothill::ops {

Window poolingWindow(const Image& image, IntArray kernelSize, IntArray stride, IntArray padding, Dims dilation,
                     bool ceilMode) {
  const int axes = image.axes();
  const Shape size = perAxis(kernelSize, axes), ends = perAxis(padding, axes);
  return poolingWindow(image, {size, perAxis(stride, axes, size), Shape(dilation), ends, ends}, ceilMode);
}

Window poolingWindow(const Image& image, const WindowNumbers& numbers, bool ceilMode) {
  image.requirePixels();
  const Window window = windowOver(image.operand().name(), image.extents(), numbers, ceilMode);
  for (int axis = 0; axis < window.axes; ++axis) {
    const Slide& slide = window[axis];
    const int64_t padding = std::max(slide.before, slide.after);
    if (padding > slide.span() / 2)
      refuse("the padding is {}, but must be at most half of the window, which spans {}", padding, slide.span());
  }
  return window;
}

bool isMostlyPadding(const Window& window) {
  return std::any_of(window.slides, window.slides + window.axes,
                     [](const Slide& slide) { return slide.reach() > 2 * slide.extent + 2; });
}

WindowPlaces::WindowPlaces(Graph& g, const Slide& slide) {
  const Value starts = iota(g, slide.count) * slide.stride - slide.before;
  const Value skipped = (maximum(-starts, 0) + (slide.dilation - 1)) / slide.dilation;
  const Value taps = skipped + unsqueeze(iota(g, std::min(slide.size, countBelow(slide.extent, 0, slide.dilation))), 1);
  places = starts + taps * slide.dilation;
  inside = (taps < slide.size) & (places < slide.extent);
}

Value windowsAlong(Value x, int axis, const Slide& slide, const Scalar& fill) {
  const WindowPlaces found(*x.graph, slide);
  const Shape before = repeated(0, x.rank());
  return tapped(pad(x, before, spliced(before, axis, Shape{1}), fill), axis,
                where(found.inside, found.places, slide.extent));
}

Value reduceWindows(FoothillReduction reduction, Value x, const Window& window, const Scalar& fill) {
  const int rank = x.rank(), first = rank - window.axes;
  if (isMostlyPadding(window)) {
    for (int axis = first; axis < rank; ++axis) {
      x = pick(reduce(reduction, windowsAlong(x, axis, window[axis - first], fill), axis), axis, 0);
    }
    return x;
  }
  if (elementCount(window.shape({}, &Slide::count)) == 1 && elementCount(window.shape({}, &Slide::dilation)) == 1) {
    return reduce(reduction, paddedFor(x, window, fill), Axes::range(first, rank));
  }
  // Whole rows are combined first, which leaves fewer for the slower walk along them. But a maximum with no padding is
  // one step, which needs no workspace: ggml's padded input overruns its buffer, into where the workspace would lie.
  const bool atOnce = reduction == FOOTHILL_REDUCTION_MAX &&
                      std::all_of(window.slides, window.slides + window.axes, [](const Slide& slide) {
                        return slide.before == 0 && slide.reach() <= slide.extent;
                      });
  if (!atOnce) x = paddedFor(x, window, fill);
  for (int i = 0; i < window.axes; ++i) {
    const Slide& slide = window[i];
    x = windows(x, first + i, slide.size, slide.stride, slide.dilation);
    if (!atOnce) x = pick(reduce(reduction, x, -1), -1, 0);
  }
  if (atOnce) return reshape(reduce(reduction, x, Axes::range(rank, x.rank())), x.shape().part(0, rank));
  return x;
}

std::optional<Window> evenBins(Dims extents, Dims counts) {
  Window window{extents.size(), {}};
  for (int axis = 0; axis < window.axes; ++axis) {
    if (extents[axis] % counts[axis] != 0) return std::nullopt;
    const int64_t size = extents[axis] / counts[axis];
    window[axis] = {.extent = extents[axis], .size = size, .stride = size, .count = counts[axis]};
  }
  return window;
}

Bins::Bins(Graph& g, int64_t extent, int64_t count) {
  const Value scaled = iota(g, count) * extent;
  starts = scaled / count;
  lengths = (scaled + (extent + count - 1)) / count - starts;
  const int64_t longest = extent / count + (extent % count == 0 ? 0 : 2);
  offsets = unsqueeze(iota(g, std::min(longest, extent)), 1);
}

}  // namespace foothill::ops
