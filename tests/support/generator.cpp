#include "tests/support/generator.h"

#include <algorithm>
#include <numeric>

#include "tests/support/model.h"

namespace foothill::test {

// SplitMix64.
uint64_t Generator::bits() {
  uint64_t mixed = state_ += 0x9E3779B97F4A7C15;
  mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9;
  mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB;
  return mixed ^ mixed >> 31;
}

int64_t Generator::between(int64_t low, int64_t high) {
  return low + static_cast<int64_t>(bits() % static_cast<uint64_t>(high - low + 1));
}

double Generator::real(double low, double high) {
  return low + static_cast<double>(bits() >> 11) * 0x1p-53 * (high - low);
}

const HostTensor& Generator::poolOf(aclDataType dtype) {
  constexpr int64_t kPoolSize = 1024;
  HostTensor& pool = pools_[dtype];
  if (!pool.bytes.empty()) return pool;
  const aclDataType part = partOf(dtype);
  pool = blank(part, {isComplex(dtype) ? 2 * kPoolSize : kPoolSize});
  for (uint8_t& byte : pool.bytes) byte = static_cast<uint8_t>(bits());
  if (categoryOf(dtype) == Category::kOpaque) return pool;
  const HostTensor& edges = model::edgeValues(part);
  for (size_t i = 0; i < pool.size(); ++i) {
    const int64_t kind = between(0, 5);
    if (kind <= 1) pool.set(i, edges.get(bits() % edges.size()));
    if (kind == 2 || kind == 3) pool.set(i, part == kBool ? 0 : real(-8, 8));
    if (kind == 4) pool.set(i, between(-2, 2));
  }
  return pool;
}

HostTensor Generator::tensor(aclDataType dtype, const Shape& shape) {
  const std::vector<uint8_t>& pool = poolOf(dtype).bytes;
  const size_t size = sizeOf(dtype);
  HostTensor result = blank(dtype, shape);
  for (size_t at = 0; at < result.bytes.size();) {
    const size_t from = bits() % (pool.size() / size) * size;
    const size_t count = std::min(pool.size() - from, result.bytes.size() - at);
    std::memcpy(&result.bytes[at], &pool[from], count);
    at += count;
  }
  return result;
}

HostScalar Generator::scalar(aclDataType dtype) {
  // Operators have short cuts for 1.
  if (dtype == kBool || oneIn(4)) return {dtype, oneIn(4) ? 0 : 1};
  HostScalar result(dtype, 0);
  result.element = tensor(dtype, {});
  return result;
}

View Generator::view(const Shape& shape) {
  if (oneIn(2)) return arrange(shape, oneIn(3) ? kOffset : kDense);
  if (oneIn(2)) return arrange(shape, pick(kEveryLayout));
  std::vector<size_t> axes(shape.size());
  std::iota(axes.begin(), axes.end(), 0);
  for (size_t i = axes.size(); i > 1; --i) std::swap(axes[i - 1], axes[bits() % i]);
  View view{shape, Shape(shape.size()), between(0, 9)};
  int64_t stride = oneIn(4) ? between(2, 3) : 1;
  for (const size_t axis : axes) {
    const bool backwards = oneIn(5);
    view.strides[axis] = backwards ? -stride : stride;
    if (backwards) view.offset += (shape[axis] - 1) * stride;
    stride = stride * shape[axis] + (oneIn(4) ? between(1, 5) : 0);
  }
  return view;
}

Shape Generator::broadcastable(Shape shape) {
  for (int64_t& extent : shape) {
    if (oneIn(2)) extent = 1;
  }
  while (!shape.empty() && shape.front() == 1 && !oneIn(3)) shape.erase(shape.begin());
  return shape;
}

}  // namespace foothill::test
