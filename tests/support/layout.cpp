#include "tests/support/layout.h"

#include <algorithm>
#include <ostream>

namespace foothill::test {
namespace {

// Calls copy(byte offset in the dense tensor, byte offset in the storage, byte count) for each contiguous run.
template <class Copy>
void forEachRun(const View& view, size_t elementSize, const Copy& copy) {
  size_t outerRank = view.shape.size();
  int64_t run = 1;
  while (outerRank > 0 && view.strides[outerRank - 1] == run) run *= view.shape[--outerRank];

  const auto bytes = [elementSize](int64_t elements) { return static_cast<size_t>(elements) * elementSize; };
  const int64_t count = elementCount(view.shape);
  Shape position(outerRank);
  int64_t stored = view.offset;
  for (int64_t dense = 0; dense < count; dense += run) {
    copy(bytes(dense), bytes(stored), bytes(run));
    for (size_t axis = outerRank; axis-- > 0;) {
      stored += view.strides[axis];
      if (++position[axis] < view.shape[axis]) break;
      stored -= view.strides[axis] * view.shape[axis];
      position[axis] = 0;
    }
  }
}

}  // namespace

std::ostream& operator<<(std::ostream& stream, Layout layout) {
  constexpr std::array kNames{"dense", "strided", "offset", "transposed", "reversed", "unaligned", "padded"};
  return stream << kNames.at(layout);
}

std::ostream& operator<<(std::ostream& stream, const View& view) {
  return stream << toString(view.shape) << " strides " << toString(view.strides) << " offset " << view.offset;
}

View arrange(const Shape& shape, Layout layout) {
  const size_t rank = shape.size();
  View view{shape, Shape(rank), layout == kOffset ? 5 : 0};
  int64_t stride = layout == kStrided ? 2 : 1;
  for (size_t step = 0; step < rank; ++step) {
    const size_t axis = layout == kTransposed ? step : rank - 1 - step;
    const int64_t extent = std::max<int64_t>(shape[axis], 1);
    view.strides[axis] = layout == kReversed ? -stride : stride;
    if (layout == kReversed) view.offset += (extent - 1) * stride;
    stride *= extent;
    if (step < 2 && (layout == kStrided || layout == kPadded)) stride += 3;
  }
  return view;
}

int64_t storageCount(const View& view) {
  int64_t last = view.offset;
  for (size_t axis = 0; axis < view.shape.size(); ++axis) {
    last += std::max<int64_t>(view.shape[axis] - 1, 0) * std::max<int64_t>(view.strides[axis], 0);
  }
  return last + 1;
}

void writeThrough(const View& view, const HostTensor& tensor, uint8_t* storage) {
  forEachRun(view, sizeOf(tensor.dtype), [&](size_t dense, size_t stored, size_t count) {
    std::memcpy(storage + stored, &tensor.bytes[dense], count);
  });
}

HostTensor readThrough(const View& view, aclDataType dtype, const uint8_t* storage) {
  HostTensor tensor = blank(dtype, view.shape);
  forEachRun(view, sizeOf(dtype), [&](size_t dense, size_t stored, size_t count) {
    std::memcpy(&tensor.bytes[dense], storage + stored, count);
  });
  return tensor;
}

}  // namespace foothill::test
