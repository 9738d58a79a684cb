#pragma once

#include <optional>

#include "ops/common/taps.h"

// What average and maximum pooling share.
namespace foothill::ops {

// Each holds for the parameters that an operator has.
inline constexpr Rules kPooling{kExact,
                                {rule::sameDType("self gradOutput gradInput out output outputOut outRef"),
                                 rule::plainFormat("self gradOutput gradInput out output outputOut outRef"),
                                 rule::range("kernelSize kernelShape stride strides dilation dilations", 1),
                                 rule::range("padding paddings pads outputSize", 0)}};
inline constexpr Rules kPooling2d{kExact, {rule::like(kPooling), rule::ranks("self", 3, 4)}};
inline constexpr Rules kPooling3d{kExact, {rule::like(kPooling), rule::ranks("self", 4, 5)}};

// PyTorch's parameters: an empty stride means the window's size, and the padding is at most half of the window.
Window poolingWindow(const Image& image, IntArray kernelSize, IntArray stride, IntArray padding, Dims dilation,
                     bool ceilMode);
Window poolingWindow(const Image& image, const WindowNumbers& numbers, bool ceilMode);

// The greatest or the sum of each window of x, which is padded with `fill`.
Value reduceWindows(FoothillReduction reduction, Value x, const Window& window, const Scalar& fill);

// Whether a padded copy would be much larger than the image and the result.
bool isMostlyPadding(const Window& window);

// What each window reads along one axis, without the padding before the image. Both have the shape [T, O].
struct WindowPlaces {
  WindowPlaces(Graph& g, const Slide& slide);

  Value places;
  Value inside;  // both the window and the image
};

// Those elements of x, with T and O in place of `axis`, and `fill` where there is none.
Value windowsAlong(Value x, int axis, const Slide& slide, const Scalar& fill);

// The window of an adaptive pool, if its bins are all alike.
std::optional<Window> evenBins(Dims extents, Dims counts);

// The `count` bins of an adaptive pool along one axis. They may differ in length, and overlap.
struct Bins {
  Bins(Graph& g, int64_t extent, int64_t count);

  Value starts;   // [O]
  Value lengths;  // [O]
  Value offsets;  // [T, 1], for the longest
  // A shorter bin repeats its last element.
  Value places() const { return starts + minimum(offsets, lengths - 1); }
};

}  // namespace foothill::ops
