// Tensors in device memory. Only aclrtMemcpy touches it, so the tests suit backends the host cannot address.
#pragma once

#include <aclnn/acl_meta.h>

#include <memory>

#include "tests/support/layout.h"

namespace foothill::test {

// One aclrtMalloc allocation.
class DeviceBuffer {
 public:
  explicit DeviceBuffer(size_t size);
  explicit DeviceBuffer(const std::vector<uint8_t>& contents);
  DeviceBuffer(const DeviceBuffer&) = delete;
  DeviceBuffer& operator=(const DeviceBuffer&) = delete;
  ~DeviceBuffer();

  [[nodiscard]] void* at(size_t byteOffset = 0) const { return static_cast<uint8_t*>(address_) + byteOffset; }
  void write(size_t byteOffset, const std::vector<uint8_t>& bytes) const;
  [[nodiscard]] std::vector<uint8_t> read(size_t byteOffset, size_t count) const;
  [[nodiscard]] std::vector<uint8_t> read() const { return read(0, size_); }

 private:
  void* address_ = nullptr;
  size_t size_;
};

// The arguments of aclCreateTensor. As an operator's argument, it stands for a tensor that no test could fill.
struct Descriptor {
  aclDataType dtype = kF32;
  Shape shape = {};
  Shape strides = {};  // empty: dense
  int64_t offset = 0;
  Shape storage = {};  // empty: none is declared
  aclFormat format = ACL_FORMAT_ND;
  void* data = nullptr;
};

std::shared_ptr<aclTensor> createTensor(const Descriptor& descriptor);
std::shared_ptr<aclScalar> createScalar(const HostScalar& scalar);
// For lists, which destroy their members.
aclTensor* createUnownedTensor(const Descriptor& descriptor);
aclScalar* createUnownedScalar(const HostScalar& scalar);

// A descriptor and the memory behind it. Copies share both.
class DeviceTensor {
 public:
  // Every byte around and between the view's elements is a guard byte.
  DeviceTensor(const HostTensor& values, const View& view, bool unaligned = false);

  [[nodiscard]] aclTensor* get() const { return tensor_.get(); }
  // The address given to aclCreateTensor: the view's offset is not applied.
  [[nodiscard]] void* data() const { return descriptor_.data; }
  [[nodiscard]] const Descriptor& descriptor() const { return descriptor_; }

  // Other descriptors of the same memory. They should address only elements of the uploaded tensor.
  [[nodiscard]] DeviceTensor view(const View& view) const;
  [[nodiscard]] DeviceTensor view(const View& view, aclDataType dtype) const;
  [[nodiscard]] DeviceTensor labelled(aclFormat format) const;
  [[nodiscard]] DeviceTensor describedBy(const Descriptor& descriptor) const;

  // Does not synchronise. Fails the test if a guard byte has changed.
  [[nodiscard]] HostTensor download() const;

 private:
  struct Storage;

  std::shared_ptr<const Storage> storage_;
  Descriptor descriptor_;
  std::shared_ptr<aclTensor> tensor_;
};

DeviceTensor upload(const HostTensor& values, Layout layout = kDense);

}  // namespace foothill::test
