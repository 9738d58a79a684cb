#include "ir/errand.h"

#include <bit>

#include "base/error.h"

namespace foothill {

DeviceBytes DeviceBytes::part(uint64_t offset, uint64_t bytes) const {
  if (offset > size || bytes > size - offset) {
    fail(FOOTHILL_FAULT, "{} has {} bytes, but must have {} from byte {} on", name, size, bytes, offset);
  }
  return {name, address + offset, bytes};
}

DeviceBytes DeviceBytes::record(uint64_t index, uint64_t bytesEach) const {
  if (bytesEach > 0 && index >= size / bytesEach) {
    fail(FOOTHILL_FAULT, "{} has {} bytes, too few for record {} of {} bytes", name, size, index, bytesEach);
  }
  return part(index * bytesEach, bytesEach);
}

void Attempt::copy(DeviceBytes to, DeviceBytes from) {
  transfer(FOOTHILL_COPY_DEVICE_TO_DEVICE, to.part(0, from.size).address, from.address, from.size);
}

void Attempt::read(void* to, DeviceBytes from) {
  transfer(FOOTHILL_COPY_DEVICE_TO_HOST, std::bit_cast<uint64_t>(to), from.address, from.size);
}

void Attempt::write(DeviceBytes to, const void* from) {
  transfer(FOOTHILL_COPY_HOST_TO_DEVICE, to.address, std::bit_cast<uint64_t>(from), to.size);
}

std::vector<int32_t> Attempt::readInts(DeviceBytes from) {
  std::vector<int32_t> numbers(from.size / sizeof(int32_t));
  read(numbers.data(), from.part(0, numbers.size() * sizeof(int32_t)));
  return numbers;
}

void Attempt::writeInts(DeviceBytes to, const std::vector<int32_t>& numbers) {
  write(to.part(0, numbers.size() * sizeof(int32_t)), numbers.data());
}

Delivery Errand::deliver(DType dtype, Dims shape) { return place(dtype, shape, false); }

Delivery Errand::handOver(Value value) {
  runsLast_ = true;
  const Delivery delivery = place(value.dtype(), Shape(value.shape()), true);
  graph.store(value, delivery.value);
  return delivery;
}

Delivery Errand::place(DType dtype, Dims shape, bool isStored) {
  constexpr uint64_t kMostBytes = uint64_t{1} << 60;
  constexpr uint64_t kAlignment = 64;
  const uint64_t offset = deliveredBytes_;
  auto bytes = static_cast<uint64_t>(sizeOf(dtype));
  for (const int64_t extent : shape) {
    if (__builtin_mul_overflow(bytes, extent, &bytes) || bytes > kMostBytes - offset) {
      refuse("the workspace would need a tensor of shape {}, which is more than any memory", shape);
    }
  }
  deliveredBytes_ += (bytes + kAlignment - 1) / kAlignment * kAlignment;
  const Shape strides = denseStrides(shape);
  TensorView view{.dtype = dtype, .shape = shape, .strides = strides, .storageShape = shape};
  view.examine();
  const Operand first("workspace", &view, kSlot);
  const Value atStart = isStored ? graph.target(first) : graph.strided(first);
  return {graph.view(atStart, shape, strides, static_cast<int64_t>(offset) / sizeOf(dtype)), offset, bytes};
}

}  // namespace foothill
