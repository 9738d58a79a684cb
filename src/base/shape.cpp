#include "base/shape.h"

#include <algorithm>

#include "base/error.h"

namespace foothill {

void Shape::refuseRank() { refuse("a shape has more than {} axes", kMaxRank); }

Shape spliced(Dims dims, int axis, Dims replacement) {
  Shape result(dims.part(0, axis));
  for (const int64_t entry : replacement) result.push(entry);
  for (const int64_t entry : dims.part(axis + 1, dims.size())) result.push(entry);
  return result;
}

Shape reduced(Dims shape, Axes axes, bool keepDim) {
  Shape result;
  for (int axis = 0; axis < shape.size(); ++axis) {
    if (!axes.contains(axis) || keepDim) result.push(axes.contains(axis) ? 1 : shape[axis]);
  }
  return result;
}

Shape denseStrides(Dims shape, int64_t last) {
  Shape strides(shape);
  if (isEmpty(shape)) last = 0;
  for (int axis = shape.size() - 1; axis >= 0; last *= shape[axis--]) strides[axis] = shape[axis] == 1 ? 0 : last;
  return strides;
}

bool isContiguous(Dims shape, Dims strides) {
  int64_t expected = 1;
  for (int axis = shape.size() - 1; axis >= 0; --axis) {
    if (shape[axis] == 1) continue;
    if (strides[axis] != expected || __builtin_mul_overflow(expected, shape[axis], &expected)) return false;
  }
  return true;
}

bool broadcastInto(Shape& shape, Dims other) {
  if (broadcastsTo(other, shape)) return true;
  const int rank = std::max(shape.size(), other.size());
  const auto extentOf = [rank](Dims dims, int axis) {
    return axis < rank - dims.size() ? 1 : dims[axis - rank + dims.size()];
  };
  Shape result;
  for (int axis = 0; axis < rank; ++axis) {
    const int64_t a = extentOf(shape, axis);
    const int64_t b = extentOf(other, axis);
    if (a != b && a != 1 && b != 1) return false;
    result.push(a == 1 ? b : a);
  }
  shape = result;
  return true;
}

std::string describe(Dims dims) {
  std::string text = "[";
  for (const int64_t extent : dims) text.append(text.size() > 1 ? ", " : "").append(std::to_string(extent));
  return text + "]";
}

}  // namespace foothill
