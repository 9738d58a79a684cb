#include "ops/common/images.h"

#include <algorithm>

namespace foothill::ops {
namespace {

bool labelledChannelsLast(Input operand) {
  constexpr int kNhwc = 1, kNdhwc = 27;
  const auto format = static_cast<int>(operand.view().format);
  return (format == kNhwc && operand.rank() <= 4) || (format == kNdhwc && operand.rank() == 5);
}

[[noreturn]] void refuseLabel(Input operand) {
  refuse("{} is labelled with its channels last, but this call reads them second: label it ND, NCHW or NCDHW",
         operand.name());
}

}  // namespace

Image::Image(Input operand, int axes, Layout layout)
    : operand_(operand), axes_(axes), channelsLast_(axes > 1 && labelledChannelsLast(operand)) {
  if (channelsLast_ && layout != kByLabel) refuseLabel(operand);
  shape_ = Shape(operand.shape());
  const int rank = operand.rank();
  if (channelsLast_) std::rotate(&shape_[rank - axes - 1], &shape_[rank - 1], &shape_[0] + rank);
  for (const int64_t extent : operand.shape()) {
    if (extent < 0 || extent > kMaxImageExtent) {
      refuse("{} has shape {}, but each extent must be from 0 to {}", operand.name(), operand.shape(), kMaxImageExtent);
    }
  }
}

Shape Image::extentsOf(Input other) const {
  require::rankIs(other, operand_.rank());
  const int end = other.rank() - (channelsLast_ ? 1 : 0);
  return Shape(other.shape().part(end - axes_, end));
}

void Image::requirePixels() const {
  if (isEmpty(extents()))
    refuse("{} has shape {}, but its images must not be empty", operand_.name(), operand_.shape());
}

void Image::requireLike(Input other, Dims extents) const {
  Shape shape = joined(leading(), extents);
  const int rank = shape.size();
  if (channelsLast_) std::rotate(&shape[rank - axes_ - 1], &shape[rank - axes_], &shape[0] + rank);
  if (!channelsLast_ && axes_ > 1 && labelledChannelsLast(other)) refuseLabel(other);
  require::shapeIs(other, shape);
}

Value Image::load(Graph& g, Input other) const {
  return channelsLast_ ? moveAxis(g.load(other), -1, -1 - axes_) : g.load(other);
}

void Image::store(Value value, Output out) const {
  value.graph->store(channelsLast_ ? moveAxis(value, -1 - axes_, -1) : value, out);
}

Shape joined(Dims first, Dims second) {
  Shape shape(first);
  for (const int64_t extent : second) shape.push(extent);
  return shape;
}

Shape repeated(int64_t number, int count) {
  Shape numbers;
  while (numbers.size() < count) numbers.push(number);
  return numbers;
}

Shape perAxis(IntArray numbers, int axes, Dims fallback) {
  if (numbers.empty() && fallback.size() == axes) return Shape(fallback);
  if (numbers.count() != 1 && numbers.count() != axes) {
    refuse("{} has {} members, but must have one, or one for each of {} axes", numbers.name(), numbers.size(), axes);
  }
  for (const int64_t number : numbers) {
    if (number > kMaxImageExtent)
      refuse("{} holds {}, but must be at most {}", numbers.name(), number, kMaxImageExtent);
  }
  return numbers.count() == 1 ? repeated(numbers[0], axes) : Shape(numbers.dims());
}

Window windowOver(const char* name, Dims extents, const WindowNumbers& numbers, bool ceilMode) {
  Window window{extents.size(), {}};
  for (int axis = 0; axis < window.axes; ++axis) {
    Slide& slide = window[axis];
    slide = {extents[axis],          numbers.size[axis],   numbers.stride[axis],
             numbers.dilation[axis], numbers.before[axis], numbers.after[axis]};
    const int64_t padded = slide.before + slide.extent + slide.after;
    const int64_t room = padded - slide.span() + (ceilMode ? slide.stride - 1 : 0);
    if (room < 0 && slide.extent > 0) {
      refuse("{} has {} elements with its padding on axis {} of the image, but the window spans {}", name, padded, axis,
             slide.span());
    }
    slide.count = room < 0 ? 0 : room / slide.stride + 1;
    if (ceilMode && (slide.count - 1) * slide.stride >= slide.before + slide.extent) --slide.count;
  }
  return window;
}

Value paddedFor(Value x, const Window& window, const Scalar& fill) {
  Shape before = repeated(0, x.rank() - window.axes);
  Shape after = before;
  for (int axis = 0; axis < window.axes; ++axis) {
    before.push(window[axis].before);
    after.push(window[axis].reach() - window[axis].before - window[axis].extent);
  }
  return pad(x, before, after, fill);
}

}  // namespace foothill::ops
