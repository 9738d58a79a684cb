#include "math/convolution.h"

#include <algorithm>

#include "ir/layout.h"
#include "math/products.h"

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

Value convolutionNode(Value x, Value w, Value bias, const Window& window) {
  Graph& g = *x.graph;
  const Shape shape = window.shape(Shape{x.extent(0), x.extent(1), w.extent(1)}, &Slide::count);
  if (x.count() == 0 || w.count() == 0) {
    if (!bias) return full(g, shape, 0, DType::kF32);
    while (bias.rank() < shape.size() - 1) bias = unsqueeze(bias, -1);
    return broadcastTo(cast(bias, DType::kF32), shape);
  }
  if (w.extent(1) > 1 && hasOnePatch(window)) {
    const Value patches = permute(flatten(onlyPatch(x, window), 2), Shape{1, 2, 0});
    const Value y = matmul(flatten(w, 2), patches, DType::kF32, bias ? unsqueeze(bias, 2) : bias);
    return reshape(moveAxis(y, 2, 0), shape);
  }
  int64_t attributes[3 * Window::kMaxAxes] = {};
  size_t count = 0;
  for (int axis = 0; axis < window.axes; ++axis) {
    for (const int64_t number : {window[axis].stride, window[axis].dilation, window[axis].before}) {
      attributes[count++] = number;
    }
  }
  return g.node(FOOTHILL_OP_CONVOLUTION, {x, w, bias}, DType::kF32, shape, List<int64_t>(attributes, count));
}

// With zeros at the end of `axis`, up to `extent`.
Value zeroFilled(Value x, int axis, int64_t extent) { return padAlong(x, axis, 0, extent - x.extent(axis)); }

// The axes `axis` and `axis + 1` as one, in which the former's elements lie `period` apart amid zeros.
Value interleaved(Value x, int axis, int64_t period) {
  return flatten(zeroFilled(x, axis + 1, period), axis, axis + 1);
}

}  // namespace

Value convolve(Value images, Value weights, Value bias, const Window& window, int64_t groups) {
  if (bias) bias = inGroups(bias, 0, groups);
  return flatten(convolutionNode(inGroups(images, 1, groups), inGroups(weights, 0, groups), bias, window), 1, 2);
}

// With a stride of s, the results at r, r + s, r + 2s... come from the weights at those places alone. Each such phase r
// is a plain convolution, so the phases are computed as further channels and then interleaved.
Value convolveTransposed(Value features, Value weights, const Window& window, int64_t groups) {
  if (features.count() == 0 || weights.count() == 0) {
    const Shape shape = window.shape(Shape{features.extent(0), weights.extent(1) * groups}, &Slide::extent);
    return full(*features.graph, shape, 0, DType::kF32);
  }
  Value w = transpose(inGroups(weights, 0, groups), 1, 2);
  Window plain{window.axes, {}};
  int64_t phases[Window::kMaxAxes] = {1, 1, 1};
  for (int i = 0; i < window.axes; ++i) {
    const Slide& slide = window[i];
    const int axis = kFirstImageAxis + i;
    if (slide.stride == 1) {
      plain[i].dilation = slide.dilation;
    } else {
      if (slide.dilation > 1)
        w = slice(interleaved(unsqueeze(w, axis + 1), axis, slide.dilation), axis, 0, slide.span());
      phases[i] = std::min(slide.stride, slide.span());
      const int64_t taps = (slide.span() - 1) / slide.stride + 1;
      w = splitAxis(zeroFilled(w, axis, taps * phases[i]), axis, Shape{taps, phases[i]});
      w = flatten(moveAxis(w, axis + 1, 2), 1, 2);
    }
    const int64_t first = slide.before / slide.stride;
    plain[i].extent = slide.count;
    plain[i].size = w.extent(axis);
    plain[i].before = plain[i].span() - 1 - first;
    plain[i].count = (slide.before + slide.extent + slide.stride - 1) / slide.stride - first;
  }
  for (int i = 0; i < window.axes; ++i) w = flip(w, kFirstImageAxis + i);

  Value y = convolutionNode(inGroups(features, 1, groups), w, {}, plain);
  for (int i = window.axes - 1; i >= 0; --i) {
    const Slide& slide = window[i];
    if (slide.stride == 1) continue;
    const int axis = kFirstImageAxis + i;
    y = moveAxis(splitAxis(y, 2, Shape{y.extent(2) / phases[i], phases[i]}), 3, axis + 1);
    y = slice(interleaved(y, axis, slide.stride), axis, slide.before % slide.stride, slide.extent);
  }
  return flatten(y, 1, 2);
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

}  // namespace foothill
