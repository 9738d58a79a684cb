// Many tiny products, with a lane for each. A row of the left side is a filter over the right side.
#include <vector>

#include "backends/cpu/loop/threads.h"
#include "backends/cpu/nodes/matmul/product.h"
#include "kernels/cpu/lanes/arithmetic.h"

namespace foothill::backends::cpu {

void multiplyTiny(const ProductSize& size, OperandsOf operandsOf) {
  const int64_t lanes = laneCount();
  const auto reaches = [&](int64_t count, int64_t sourceStep) {
    std::vector<Reach> all(count);
    for (int64_t i = 0; i < count; ++i)
      all[i] = {static_cast<int32_t>(i * sourceStep * lanes), static_cast<int32_t>(i * lanes)};
    return all;
  };
  const auto spots = reaches(size.columns, 1), taps = reaches(size.depth, size.columns);
  const ProductOperands first = operandsOf(0), second = operandsOf(1);
  forRanges(divideUp(size.count, lanes), size.multiplyAdds(), [&](int64_t begin, int64_t end) {
    const FloatBuffer memory(((size.rows + size.columns) * size.depth + size.rows * size.columns) * lanes);
    const LaneRows a{memory.data(), size.rows, size.depth, size.depth};
    const LaneRows b{a.data + size.rows * size.depth * lanes, size.depth, size.columns, size.columns};
    const LaneRows c{b.data + size.depth * size.columns * lanes, size.rows, size.columns, size.columns};
    alignas(kCacheLine) static constexpr float kZeros[kCacheLine / sizeof(float)] = {};
    for (int64_t item = begin * lanes; item < std::min(end * lanes, size.count); item += lanes) {
      const auto planesOf = [&](const Matrix& one, const Matrix& next) {
        const int64_t step = next.data - one.data;
        return Planes{one.data + item * step,   one.dtype,     std::min(lanes, size.count - item),
                      step / sizeOf(one.dtype), one.rowStride, one.columnStride};
      };
      intoLanes(planesOf(first.a, second.a), a);
      intoLanes(planesOf(first.b.codes, second.b.codes), b);
      for (int64_t row = 0; row < size.rows; ++row) {
        filterLanes(
            {b.data, a.data + row * size.depth * lanes, kZeros, c.data + row * size.columns * lanes, spots, taps});
      }
      outOfLanes(c, planesOf(first.c, second.c));
    }
  });
}

}  // namespace foothill::backends::cpu
