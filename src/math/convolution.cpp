#include "math/convolution.h"

#include <algorithm>

#include "ir/layout.h"
#include "math/indexed.h"
#include "math/pointwise.h"
#include "math/products.h"
#include "math/weighted_sums.h"

namespace foothill {
namespace {

Value inGroups(Value x, int axis, int64_t groups) { return splitAxis(x, axis, Shape{groups, x.extent(axis) / groups}); }

// As in the weight gradient of a 1 x 1 convolution, which is then a plain product.
bool hasOnePatch(const Window& window) {
  return std::all_of(window.slides, window.slides + window.axes, [](const Slide& slide) {
    return slide.count == 1 && slide.before == 0 && slide.span() <= slide.extent;
  });
}

Value onlyPatch(Value x, const Window& window) {
  for (int i = 0; i < window.axes; ++i) x = slice(x, kFirstImageAxis + i, 0, window[i].size, window[i].dilation);
  return x;
}

// Each result has the place of one element of the image, and reads no other.
bool isPointwise(const Window& window) {
  return std::all_of(window.slides, window.slides + window.axes, [](const Slide& slide) {
    return slide.size == 1 && slide.stride == 1 && slide.before == 0 && slide.count == slide.extent;
  });
}

struct WindowAttributes {
  explicit WindowAttributes(const Window& window) {
    for (int axis = 0; axis < window.axes; ++axis) {
      for (const int64_t number : {window[axis].stride, window[axis].dilation, window[axis].before}) {
        numbers[count++] = number;
      }
    }
  }
  List<int64_t> list() const { return List<int64_t>(numbers, count); }

  int64_t numbers[3 * Window::kMaxAxes] = {};
  size_t count = 0;
};

// The result of a convolution with no terms.
Value biasAlone(Graph& g, Value bias, Dims shape) {
  if (!bias) return full(g, shape, 0, DType::kF32);
  return broadcastTo(cast(withUnitAxes(bias, shape.size() - kFirstImageAxis), DType::kF32), shape);
}

// Only these gain by it, and every other keeps its digits.
bool suitsWinograd(const Window& window, Accuracy accuracy) {
  return accuracy == Accuracy::kRelaxed && window.axes == 2 &&
         std::all_of(window.slides, window.slides + 2,
                     [](const Slide& slide) { return slide.size == 3 && slide.stride == 1 && slide.dilation == 1; });
}

Value convolutionNode(Value x, Value w, Value bias, const Window& window, Accuracy accuracy = Accuracy::kFull) {
  Graph& g = *x.graph;
  const Shape shape = window.shape(Shape{x.extent(0), x.extent(1), w.extent(1)}, &Slide::count);
  if (x.count() == 0 || w.count() == 0) return biasAlone(g, bias, shape);
  if (suitsWinograd(window, accuracy) && !hasOnePatch(window)) {
    return composite(FOOTHILL_OP_RELAXED_CONVOLUTION, {x, w, bias}, {DType::kF32, shape},
                     WindowAttributes(window).list(), [&] { return convolutionNode(x, w, bias, window); });
  }
  if (w.extent(1) > 1 && hasOnePatch(window)) {
    const Value patches = permute(flatten(onlyPatch(x, window), 2), Shape{1, 2, 0});
    const Value y = matmul(flatten(w, 2), patches, DType::kF32, bias ? unsqueeze(bias, 2) : bias);
    return reshape(moveAxis(y, 2, 0), shape);
  }
  return g.node(FOOTHILL_OP_CONVOLUTION, {x, w, bias}, DType::kF32, shape, WindowAttributes(window).list());
}

Value transposedNode(Value y, Value w, Value bias, const Window& window, Accuracy accuracy = Accuracy::kFull) {
  if (isPointwise(window)) return convolutionNode(y, transpose(w, 1, 2), bias, window);
  const Shape shape = window.shape(Shape{y.extent(0), y.extent(1), w.extent(2)}, &Slide::extent);
  if (y.count() == 0 || w.count() == 0 || isEmpty(shape)) return biasAlone(*y.graph, bias, shape);
  if (suitsWinograd(window, accuracy)) {
    return composite(FOOTHILL_OP_RELAXED_TRANSPOSED_CONVOLUTION, {y, w, bias}, {DType::kF32, shape},
                     WindowAttributes(window).list(), [&] { return transposedNode(y, w, bias, window); });
  }
  return composite(FOOTHILL_OP_TRANSPOSED_CONVOLUTION, {y, w, bias}, {DType::kF32, shape},
                   WindowAttributes(window).list(), [&] {
                     const Value patches = matmul(transpose(flatten(w, 2)), flatten(y, kFirstImageAxis), DType::kF32);
                     const Shape planes{elementCount(Dims(shape).part(0, kFirstImageAxis))};
                     const Shape split = window.shape(window.shape(planes, &Slide::size), &Slide::count);
                     const Value sums = reshape(overlapAdded(reshape(patches, split), window), shape);
                     return bias ? sums + biasAlone(*y.graph, bias, shape) : sums;
                   });
}

// overlapAdded in one step, with an entry for each tap of each window.
Value overlapAddedAtOnce(Value patches, const Window& window) {
  Graph& g = *patches.graph;
  const int first = patches.rank() - 2 * window.axes;
  Value places;
  for (int i = 0; i < window.axes; ++i) {
    const Slide& slide = window[i];
    const Value along = withUnitAxes(iota(g, slide.size) * slide.dilation - slide.before, 2 * window.axes - 1 - i) +
                        withUnitAxes(iota(g, slide.count) * slide.stride, window.axes - 1 - i);
    // What lies outside makes the whole place negative.
    const Value place = where((along >= 0) & (along < slide.extent), along, INT32_MIN);
    places = i == 0 ? place : places * slide.extent + place;
  }
  const Value to = unsqueeze(flatten(cast(maximum(places, -1), DType::kI32)), 0);
  const Shape extents = window.shape({}, &Slide::extent);
  const Entries entries{unsqueeze(iota(g, to.count(), DType::kI32), 0), to, {}};
  return splitAxis(weightedSums(flatten(patches, first), first, entries, elementCount(extents), DType::kF32), first,
                   extents);
}

}  // namespace

Value convolve(Value images, Value weights, Value bias, const Window& window, int64_t groups, Accuracy accuracy) {
  if (bias) bias = inGroups(bias, 0, groups);
  return flatten(convolutionNode(inGroups(images, 1, groups), inGroups(weights, 0, groups), bias, window, accuracy), 1,
                 2);
}

Value convolveTransposed(Value features, Value weights, Value bias, const Window& window, int64_t groups,
                         Accuracy accuracy) {
  if (bias) bias = inGroups(bias, 0, groups);
  return flatten(transposedNode(inGroups(features, 1, groups), inGroups(weights, 0, groups), bias, window, accuracy), 1,
                 2);
}

// The features are the window now. The sum runs over the batch, and each channel is an image of its own.
Value convolutionWeightGradient(Value images, Value features, const Window& window, int64_t groups) {
  Window swapped = window;
  for (int axis = 0; axis < window.axes; ++axis) {
    std::swap(swapped[axis].stride, swapped[axis].dilation);
    std::swap(swapped[axis].size, swapped[axis].count);
  }
  const Value x = transpose(inGroups(images, 1, groups), 0, 2), w = moveAxis(inGroups(features, 1, groups), 0, 2);
  return flatten(moveAxis(convolutionNode(x, w, {}, swapped), 0, 2), 0, 1);
}

Value overlapAdded(Value patches, const Window& window) {
  Graph& g = *patches.graph;
  const int first = patches.rank() - 2 * window.axes;
  // With fewer planes to share them, the entries would outweigh the patches.
  constexpr int64_t kManyPlanes = 16;
  const int64_t planes = elementCount(patches.shape().part(0, first));
  if (patches.dtype() == DType::kF32 && planes >= kManyPlanes && patches.count() > 0 &&
      std::max(patches.count() / planes, elementCount(window.shape({}, &Slide::extent))) < INT32_MAX)
    return overlapAddedAtOnce(patches, window);
  for (int i = 0; i < window.axes; ++i) {
    const Slide& slide = window[i];
    const int axis = first + i;
    const Value places = unsqueeze(iota(g, slide.size) * slide.dilation, 1) + iota(g, slide.count) * slide.stride;
    const Value terms = flatten(moveAxis(patches, first + window.axes, axis + 1), axis, axis + 1);
    const Value padded = sumInto(slide.before + slide.extent + slide.after, axis, flatten(places), terms);
    patches = slice(padded, axis, slide.before, slide.extent);
  }
  return patches;
}

}  // namespace foothill
