#include <algorithm>

#include "math/axis.h"
#include "ops/pool/pooling.h"

namespace foothill::ops {
namespace {

constexpr Rules kAveraging2d{
    kAccumulated, {rule::dtypes("self", kSingleOrHalf), rule::like(kPooling2d), rule::range("cubeMathType", 0, 4)}};
constexpr Rules kAveraging3d{kAccumulated, {rule::dtypes("self", kSingleOrHalf), rule::like(kPooling3d)}};

bool readsNoPadding(const Slide& slide) { return slide.before == 0 && slide.reach() <= slide.extent; }

// What the sum of each window is divided by.
struct Divisor {
  bool countsPadding = true;
  int64_t fixed = 0;  // if not 0

  Value of(Graph& g, const Window& window) const {
    Value product = g.constant(fixed != 0 ? static_cast<double>(fixed) : 1, DType::kF32);
    for (int axis = 0; axis < window.axes && fixed == 0; ++axis) {
      const Slide& slide = window[axis];
      if (readsNoPadding(slide)) {
        product = withUnitAxes(product, 1) * slide.size;
        continue;
      }
      const Value start = iota(g, slide.count) * slide.stride - slide.before;
      const Value length = countsPadding ? minimum(slide.extent + slide.after - start, slide.size)
                                         : minimum(start + slide.size, slide.extent) - maximum(start, 0);
      product = withUnitAxes(product, 1) * cast(length, DType::kF32);
    }
    return product;
  }
};

struct WindowSums {
  WindowSums(Graph& g, const Window& window) : axes(static_cast<size_t>(window.axes)) {
    for (int axis = 0; axis < window.axes; ++axis) {
      const Slide& slide = window[axis];
      const bool changesNothing =
          slide.size == 1 && slide.stride == 1 && slide.before == 0 && slide.count == slide.extent;
      if (changesNothing && axis + 1 < window.axes) continue;
      const WindowPlaces found(g, slide);
      taps[axis] = readsNoPadding(slide) && slide.size > 1
                       ? Taps{found.places}
                       : Taps{minimum(found.places, slide.extent - 1), cast(found.inside, DType::kF32), true};
    }
  }
  List<Taps> list() const { return List<Taps>(taps, axes); }

  Taps taps[Window::kMaxAxes];
  size_t axes;
};

// Along a few long lines, a list of all the taps would be larger than the lines.
bool hasFewTaps(Value x, const Window& window) {
  return std::all_of(window.slides, window.slides + window.axes, [&](const Slide& slide) {
    return std::min(slide.size, slide.extent) * slide.count <= std::max<int64_t>(x.count() / 16, 4096);
  });
}

Value windowMeans(Value x, const Window& window, const Divisor& divisor) {
  Graph& g = *x.graph;
  const bool single = elementCount(window.shape({}, &Slide::count)) == 1;
  const Value sums = isMostlyPadding(window) || (!single && hasFewTaps(x, window))
                         ? applyTaps(x, WindowSums(g, window).list(), DType::kF32)
                         : reduceWindows(FOOTHILL_REDUCTION_SUM, wide(x), window, Scalar::ofInteger(0));
  return sums / divisor.of(g, window);
}

Value windowMeansBackward(Value grad, const Window& window, const Divisor& divisor) {
  Graph& g = *grad.graph;
  return applyTapsBackward(wide(grad) / divisor.of(g, window), WindowSums(g, window).list(),
                           window.shape({}, &Slide::extent), grad.dtype());
}

Window averagingWindow(const Image& image, IntArray kernelSize, IntArray stride, IntArray padding, bool ceilMode,
                       Input pooled) {
  const Window window = poolingWindow(image, kernelSize, stride, padding, repeated(1, image.axes()), ceilMode);
  image.requireLike(pooled, window.shape({}, &Slide::count));
  return window;
}

// Between an image and its adaptive average, in either direction.
Value adaptiveMeans(Value x, Dims extents, Dims counts, bool backward) {
  if (const auto window = evenBins(extents, counts)) {
    const Divisor divisor{.fixed = elementCount(window->shape({}, &Slide::size))};
    if (!backward) return windowMeans(x, *window, divisor);
    if (elementCount(counts) == 1) return wide(x) / divisor.fixed;
    return windowMeansBackward(x, *window, divisor);
  }
  Taps taps[Window::kMaxAxes];
  for (int axis = 0; axis < extents.size(); ++axis) {
    const Bins bins(*x.graph, extents[axis], counts[axis]);
    taps[axis] = {bins.places(), where(bins.offsets < bins.lengths, 1 / cast(bins.lengths, DType::kF32), 0), true};
  }
  const List<Taps> list(taps, static_cast<size_t>(extents.size()));
  return backward ? applyTapsBackward(x, list, extents, x.dtype()) : applyTaps(x, list, x.dtype());
}

void adaptiveAveragePool(Graph& g, const Image& image, IntArray outputSize, Output out) {
  image.requirePixels();
  const Shape counts = perAxis(outputSize, image.axes());
  image.requireLike(out, counts);
  if (!out.empty()) g.store(adaptiveMeans(image.load(g), image.extents(), counts, false), out);
}

void adaptiveAveragePoolBackward(Graph& g, const Image& image, Input grad, Output out) {
  require::sameShape(out, image.operand());
  image.requirePixels();
  const Shape counts = image.extentsOf(grad);
  image.requireLike(grad, counts);
  if (grad.empty()) return g.store(g.constant(0, out.dtype()), out);
  g.store(adaptiveMeans(g.load(grad), image.extents(), counts, true), out);
}

}  // namespace

extern constexpr Rules aclnnAvgPool2dRules = kAveraging2d;
void aclnnAvgPool2d(Graph& g, Input self, IntArray kernelSize, IntArray strides, IntArray paddings, bool ceilMode,
                    bool countIncludePad, int64_t divisorOverride, int8_t /*cubeMathType*/, Output out) {
  const Window window = averagingWindow({self, 2}, kernelSize, strides, paddings, ceilMode, out);
  g.store(windowMeans(g.load(self), window, {countIncludePad, divisorOverride}), out);
}

extern constexpr Rules aclnnAvgPool3dRules = kAveraging3d;
void aclnnAvgPool3d(Graph& g, Input self, IntArray kernelSize, IntArray stride, IntArray padding, bool ceilMode,
                    bool countIncludePad, int64_t divisorOverride, Output out) {
  const Window window = averagingWindow({self, 3}, kernelSize, stride, padding, ceilMode, out);
  g.store(windowMeans(g.load(self), window, {countIncludePad, divisorOverride}), out);
}

extern constexpr Rules aclnnAvgPool2dBackwardRules = kAveraging2d;
void aclnnAvgPool2dBackward(Graph& g, Input gradOutput, Input self, IntArray kernelSize, IntArray stride,
                            IntArray padding, bool ceilMode, bool countIncludePad, int64_t divisorOverride,
                            int8_t /*cubeMathType*/, Output gradInput) {
  const Window window = averagingWindow({self, 2}, kernelSize, stride, padding, ceilMode, gradOutput);
  require::sameShape(gradInput, self);
  g.store(windowMeansBackward(g.load(gradOutput), window, {countIncludePad, divisorOverride}), gradInput);
}

extern constexpr Rules aclnnAvgPool3dBackwardRules = kAveraging3d;
void aclnnAvgPool3dBackward(Graph& g, Input gradOutput, Input self, IntArray kernelSize, IntArray stride,
                            IntArray padding, bool ceilMode, bool countIncludePad, int64_t divisorOverride,
                            Output output) {
  const Window window = averagingWindow({self, 3}, kernelSize, stride, padding, ceilMode, gradOutput);
  require::sameShape(output, self);
  g.store(windowMeansBackward(g.load(gradOutput), window, {countIncludePad, divisorOverride}), output);
}

extern constexpr Rules aclnnAdaptiveAvgPool2dRules = kAveraging2d;
void aclnnAdaptiveAvgPool2d(Graph& g, Input self, IntArray outputSize, Output out) {
  adaptiveAveragePool(g, {self, 2}, outputSize, out);
}

extern constexpr Rules aclnnAdaptiveAvgPool3dRules = kAveraging3d;
void aclnnAdaptiveAvgPool3d(Graph& g, Input self, IntArray outputSize, Output out) {
  adaptiveAveragePool(g, {self, 3}, outputSize, out);
}

extern constexpr Rules aclnnAdaptiveAvgPool2dBackwardRules{
    kAccumulated,
    {rule::dtypes("self gradOutput", kSingleOrHalf), rule::sameDType("self out"), rule::ranks("self", 3, 4),
     rule::plainFormat("self gradOutput")}};
void aclnnAdaptiveAvgPool2dBackward(Graph& g, Input gradOutput, Input self, Output out) {
  adaptiveAveragePoolBackward(g, {self, 2}, gradOutput, out);
}

extern constexpr Rules aclnnAdaptiveAvgPool3dBackwardRules{
    kAccumulated,
    {rule::dtypes("self gradOutput", kSingleOrHalf), rule::sameDType("self out"), rule::ranks("self", 4, 5),
     rule::plainFormat("self gradOutput")}};
void aclnnAdaptiveAvgPool3dBackward(Graph& g, Input gradOutput, Input self, Output out) {
  adaptiveAveragePoolBackward(g, {self, 3}, gradOutput, out);
}

}  // namespace foothill::ops
