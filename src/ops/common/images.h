#pragma once

#include "ir/window.h"
#include "ops/common/definition.h"

// What the operators on images share: their layouts, and the parameters of a sliding window.
namespace foothill::ops {

// The limit on an image's extents and on a window's numbers, under which sums of their products fit in 64 bits.
inline constexpr int64_t kMaxImageExtent = INT32_MAX;

// A tensor whose last `axes` axes are those of an image.
class Image {
 public:
  // A tensor that is labelled NHWC or NDHWC has its channels last. kByLabel sees it with them second, and
  // kChannelsFirst refuses it.
  enum Layout { kChannelsFirst, kByLabel };

  // The operator's rules have checked that one or two axes come before the image's.
  Image(Input operand, int axes, Layout layout = kChannelsFirst);

  const Operand& operand() const { return operand_; }
  int axes() const { return axes_; }
  Dims leading() const { return Dims(shape_).part(0, shape_.size() - axes_); }
  Dims extents() const { return Dims(shape_).part(shape_.size() - axes_, shape_.size()); }
  // Those of a tensor in the same layout.
  Shape extentsOf(Input other) const;
  void requirePixels() const;
  // `other` has the same batch, channels and layout, and these extents.
  void requireLike(Input other, Dims extents) const;

  Value load(Graph& g) const { return load(g, operand_); }
  // These two are for a tensor in the same layout.
  Value load(Graph& g, Input other) const;
  void store(Value value, Output out) const;

 private:
  const Operand& operand_;
  int axes_;
  bool channelsLast_;
  Shape shape_;
};

Shape joined(Dims first, Dims second);
Shape repeated(int64_t number, int count);

// One number for all axes or one for each. An empty array means `fallback`, if there is one.
Shape perAxis(IntArray numbers, int axes, Dims fallback = {});

// A window's parameters, each with a number for every axis.
struct WindowNumbers {
  Shape size;
  Shape stride;
  Shape dilation;
  Shape before;
  Shape after;
};

// With `ceilMode`, a last window may hang over the padding. Refuses a window that fits nowhere.
Window windowOver(const char* name, Dims extents, const WindowNumbers& numbers, bool ceilMode = false);

// x with the padding that the window reaches, and without what it does not reach.
Value paddedFor(Value x, const Window& window, const Scalar& fill);

}  // namespace foothill::ops
