#pragma once

#include "ops/pool/pooling.h"

// What the forms of maximum pooling share: finding maxima and their places, and sending values back to those places.
namespace foothill::ops {

inline constexpr Rules kSlidingMaxima{
    kExact, {rule::dtypes("self", {.any = kFloats, .chips = kSingleOrHalf}), rule::range("dilation", 1, 1).on(kChips)}};

// As in PyTorch, of equal elements the first wins, and of several NaNs the last.
struct Maxima {
  Value values;
  Value places;  // row-major in an image

  void store(const Image& image, Output out, Output indices) const {
    image.store(values, out);
    image.store(places, indices);
  }
};

Maxima windowMaxima(Value x, const Window& window, DType placeType);
Maxima adaptiveMaxima(Value x, Dims extents, Dims counts, DType placeType);

// Padding that exceeds no element.
Scalar lowestOf(DType dtype);

// Images of `extents` that are zero but for `values`, each at its place.
Value placedInImages(Value values, Value places, Dims extents, FoothillReduce reduce);

void requirePlacesFit(const Image& image, DType dtype);
void requirePlaces(const Image& image, Input indices, Input pooled);
// Also checks `pooled` against it.
Window maxPoolingWindow(const Image& image, IntArray kernelSize, IntArray stride, IntArray padding, IntArray dilation,
                        bool ceilMode, Input pooled);

void storeMaxPoolGradient(Graph& g, const Image& image, Input gradOutput, Value places, Output gradInput);
void maxPoolBackward(Graph& g, const Image& image, Input gradOutput, Input indices, Output gradInput);

}  // namespace foothill::ops
