// Images of one channel and one row, on which the operators for any number of axes have the same answers.
#pragma once

#include <vector>

#include "tests/support/harness.h"

namespace foothill::test {

inline std::vector<int64_t> extentsEndingIn(int rank, size_t length) {
  std::vector<int64_t> shape(static_cast<size_t>(rank), 1);
  shape.back() = static_cast<int64_t>(length);
  return shape;
}

inline std::vector<int64_t> lineShape(int axes, size_t length) { return extentsEndingIn(axes + 2, length); }
inline Arg lineSize(int axes, size_t length) { return ints(extentsEndingIn(axes, length)); }
inline HostTensor line(int axes, const std::vector<Number>& values) {
  return f32(values, lineShape(axes, values.size()));
}

}  // namespace foothill::test
