#include "tests/support/device_tensor.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "tests/support/process.h"

namespace foothill::test {
namespace {

// Two of the widest vectors, and a multiple of the allocator's alignment.
constexpr size_t kGuardSize = 128;
constexpr uint8_t kGuardByte = 0xA5;

const int64_t* dataOrNull(const Shape& values) { return values.empty() ? nullptr : values.data(); }

std::vector<uint8_t> guardedImage(const HostTensor& values, const View& view, size_t start) {
  const size_t storageSize = static_cast<size_t>(storageCount(view)) * sizeOf(values.dtype);
  std::vector<uint8_t> image(start + storageSize + kGuardSize, kGuardByte);
  writeThrough(view, values, &image[start]);
  return image;
}

}  // namespace

DeviceBuffer::DeviceBuffer(size_t size) : size_(size) {
  testStream();
  require(aclrtMalloc(&address_, size, ACL_MEM_MALLOC_HUGE_FIRST), "aclrtMalloc");
}

DeviceBuffer::DeviceBuffer(const std::vector<uint8_t>& contents) : DeviceBuffer(contents.size()) { write(0, contents); }

DeviceBuffer::~DeviceBuffer() { EXPECT_EQ(aclrtFree(address_), ACL_SUCCESS) << recentError(); }

void DeviceBuffer::write(size_t byteOffset, const std::vector<uint8_t>& bytes) const {
  require(aclrtMemcpy(at(byteOffset), size_ - byteOffset, bytes.data(), bytes.size(), ACL_MEMCPY_HOST_TO_DEVICE),
          "aclrtMemcpy");
}

std::vector<uint8_t> DeviceBuffer::read(size_t byteOffset, size_t count) const {
  std::vector<uint8_t> bytes(count);
  require(aclrtMemcpy(bytes.data(), count, at(byteOffset), count, ACL_MEMCPY_DEVICE_TO_HOST), "aclrtMemcpy");
  return bytes;
}

aclTensor* createUnownedTensor(const Descriptor& descriptor) {
  aclTensor* tensor = aclCreateTensor(dataOrNull(descriptor.shape), descriptor.shape.size(), descriptor.dtype,
                                      dataOrNull(descriptor.strides), descriptor.offset, descriptor.format,
                                      dataOrNull(descriptor.storage), descriptor.storage.size(), descriptor.data);
  if (tensor == nullptr) failTest("aclCreateTensor returned null: " + recentError());
  return tensor;
}

aclScalar* createUnownedScalar(const HostScalar& scalar) {
  std::vector<uint8_t> bytes = scalar.element.bytes;
  aclScalar* created = aclCreateScalar(bytes.data(), scalar.element.dtype);
  if (created == nullptr) failTest("aclCreateScalar returned null: " + recentError());
  return created;
}

std::shared_ptr<aclTensor> createTensor(const Descriptor& descriptor) {
  return {createUnownedTensor(descriptor), aclDestroyTensor};
}

std::shared_ptr<aclScalar> createScalar(const HostScalar& scalar) {
  return {createUnownedScalar(scalar), aclDestroyScalar};
}

struct DeviceTensor::Storage {
  Storage(const HostTensor& values, const View& placed, size_t startOffset)
      : buffer(guardedImage(values, placed, startOffset)), start(startOffset), dtype(values.dtype), view(placed) {}

  void expectGuardsIn(const std::vector<uint8_t>& image) const {
    const std::vector<uint8_t> intact = guardedImage(readThrough(view, dtype, &image[start]), view, start);
    if (image == intact) return;
    const auto changed = std::mismatch(image.begin(), image.end(), intact.begin()).first - image.begin();
    ADD_FAILURE() << "Byte " << changed - static_cast<int64_t>(start) << " was written, but is no part of "
                  << nameOf(dtype) << view;
  }

  DeviceBuffer buffer;
  size_t start;
  aclDataType dtype;
  View view;
};

DeviceTensor::DeviceTensor(const HostTensor& values, const View& view, bool unaligned)
    : storage_(std::make_shared<Storage>(values, view, kGuardSize + (unaligned ? sizeOf(partOf(values.dtype)) : 0))),
      descriptor_{values.dtype,
                  view.shape,
                  view.strides,
                  view.offset,
                  {storageCount(view)},
                  ACL_FORMAT_ND,
                  storage_->buffer.at(storage_->start)},
      tensor_(createTensor(descriptor_)) {}

DeviceTensor DeviceTensor::describedBy(const Descriptor& descriptor) const {
  DeviceTensor other = *this;
  other.descriptor_ = descriptor;
  other.tensor_ = createTensor(descriptor);
  return other;
}

DeviceTensor DeviceTensor::view(const View& view) const { return this->view(view, descriptor_.dtype); }

DeviceTensor DeviceTensor::view(const View& view, aclDataType dtype) const {
  const auto count = storageCount(storage_->view) * static_cast<int64_t>(sizeOf(storage_->dtype)) /
                     static_cast<int64_t>(sizeOf(dtype));
  return describedBy({dtype, view.shape, view.strides, view.offset, {count}, descriptor_.format, data()});
}

DeviceTensor DeviceTensor::labelled(aclFormat format) const {
  Descriptor descriptor = descriptor_;
  descriptor.format = format;
  return describedBy(descriptor);
}

HostTensor DeviceTensor::download() const {
  const std::vector<uint8_t> image = storage_->buffer.read();
  storage_->expectGuardsIn(image);
  const View view{descriptor_.shape, descriptor_.strides, descriptor_.offset};
  return readThrough(view, descriptor_.dtype, &image[storage_->start]);
}

DeviceTensor upload(const HostTensor& values, Layout layout) {
  return {values, arrange(values.shape, layout), layout == kUnaligned};
}

}  // namespace foothill::test
