// Ways to lay a tensor out in memory.
#pragma once

#include "tests/support/host_tensor.h"

namespace foothill::test {

// Strides and offset count elements.
struct View {
  Shape shape;
  Shape strides;
  int64_t offset = 0;
};

enum Layout : uint8_t {
  kDense,
  kStrided,     // every second element of rows with gaps between them
  kOffset,      // dense, with a view offset
  kTransposed,  // column-major
  kReversed,    // every stride negative
  kUnaligned,   // dense, at an address aligned to its elements only
  kPadded,      // dense rows with gaps between them
};

inline constexpr std::array kEveryLayout{kDense, kStrided, kOffset, kTransposed, kReversed, kUnaligned, kPadded};

std::ostream& operator<<(std::ostream& stream, Layout layout);
std::ostream& operator<<(std::ostream& stream, const View& view);

View arrange(const Shape& shape, Layout layout);
// The number of elements that a storage needs to hold the view.
int64_t storageCount(const View& view);

// Copy between a dense tensor and a view of the storage that starts at `storage`.
void writeThrough(const View& view, const HostTensor& tensor, uint8_t* storage);
HostTensor readThrough(const View& view, aclDataType dtype, const uint8_t* storage);

}  // namespace foothill::test
