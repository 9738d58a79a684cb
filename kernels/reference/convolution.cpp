#include "kernels/reference/convolution.h"

#include "kernels/reference/convert.h"

namespace foothill::reference {

void convolve(const Tensor& x, const Tensor& w, const Tensor* bias, std::span<const int64_t> geometry,
              const Tensor& y) {
  const int rank = y.shape().size();
  forEachPosition(y.shape(), [&](const Position& to) {
    double sum = bias != nullptr ? valueOf<double>(bias->get({to[1], to[2]})) : 0;
    forEachPosition(w.shape().part(2, rank), [&](const Position& tap) {
      Position inX{to[0], to[1], tap[0]};
      Position inW{to[1], to[2], tap[0]};
      bool inside = true;
      for (int axis = 3; axis < rank; ++axis) {
        const auto numbers = geometry.subspan(3 * static_cast<size_t>(axis - 3), 3);
        inW.push(tap[axis - 2]);
        inX.push(to[axis] * numbers[0] + inW[axis] * numbers[1] - numbers[2]);
        inside = inside && inX[axis] >= 0 && inX[axis] < x.shape()[axis];
      }
      sum += valueOf<double>(w.get(inW)) * (inside ? valueOf<double>(x.get(inX)) : 0);
    });
    y.set(to, elementOf(sum, y.dtype()));
  });
}

}  // namespace foothill::reference
