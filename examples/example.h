// What the C++ examples share: thin owners of the vendor API's objects. mul.c makes the same calls one by one.
#pragma once

#include <acl/acl.h>
#include <aclnn/aclnn_base.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

namespace example {

inline void check(int status) {
  if (status == ACL_SUCCESS) return;
  const char* message = aclGetRecentErrMsg();
  std::fprintf(stderr, "error %d: %s\n", status, message != nullptr ? message : "");
  std::exit(EXIT_FAILURE);
}

class Uncopyable {
 public:
  Uncopyable() = default;
  Uncopyable(const Uncopyable&) = delete;
  Uncopyable& operator=(const Uncopyable&) = delete;
};

// Device 0, with one stream and one workspace. Make it before any tensor.
class Device : Uncopyable {
 public:
  Device() {
    check(aclInit(nullptr));
    check(aclrtSetDevice(0));
    check(aclrtCreateStream(&stream_));
  }
  ~Device() {
    releaseWorkspace();
    check(aclrtDestroyStream(stream_));
    check(aclrtResetDevice(0));
    check(aclFinalize());
  }

  // Both phases of an operator. The work may still be running when this returns.
  template <class PhaseOne, class PhaseTwo, class... Arguments>
  void run(PhaseOne phaseOne, PhaseTwo phaseTwo, const Arguments&... arguments) {
    uint64_t size = 0;
    aclOpExecutor* executor = nullptr;
    check(phaseOne(arguments..., &size, &executor));
    if (size > workspaceSize_) {
      releaseWorkspace();
      check(aclrtMalloc(&workspace_, size, ACL_MEM_MALLOC_HUGE_FIRST));
      workspaceSize_ = size;
    }
    check(phaseTwo(workspace_, size, executor, stream_));
  }

  void synchronize() const { check(aclrtSynchronizeStream(stream_)); }

 private:
  void releaseWorkspace() {
    synchronize();
    if (workspace_ != nullptr) check(aclrtFree(workspace_));
  }

  aclrtStream stream_ = nullptr;
  void* workspace_ = nullptr;
  uint64_t workspaceSize_ = 0;
};

// A dense tensor in device memory, whose elements the host sees as T.
template <class T>
class Tensor : Uncopyable {
 public:
  Tensor(const Device& device, aclDataType dtype, const std::vector<int64_t>& shape) : device_(device) {
    std::vector<int64_t> strides(shape.size());
    for (size_t axis = shape.size(); axis-- > 0;) {
      strides[axis] = static_cast<int64_t>(count_);
      count_ *= static_cast<size_t>(shape[axis]);
    }
    check(aclrtMalloc(&data_, bytes(), ACL_MEM_MALLOC_HUGE_FIRST));
    tensor_ = aclCreateTensor(shape.data(), shape.size(), dtype, strides.data(), 0, ACL_FORMAT_ND, shape.data(),
                              shape.size(), data_);
  }
  Tensor(const Device& device, aclDataType dtype, const std::vector<int64_t>& shape, const std::vector<T>& values)
      : Tensor(device, dtype, shape) {
    check(aclrtMemcpy(data_, bytes(), values.data(), values.size() * sizeof(T), ACL_MEMCPY_HOST_TO_DEVICE));
  }
  ~Tensor() {
    device_.synchronize();
    check(aclDestroyTensor(tensor_));
    check(aclrtFree(data_));
  }

  operator aclTensor*() const { return tensor_; }

  // Waits for the device.
  std::vector<T> read() const {
    device_.synchronize();
    std::vector<T> values(count_);
    check(aclrtMemcpy(values.data(), bytes(), data_, bytes(), ACL_MEMCPY_DEVICE_TO_HOST));
    return values;
  }

 private:
  size_t bytes() const { return count_ * sizeof(T); }

  const Device& device_;
  size_t count_ = 1;
  void* data_ = nullptr;
  aclTensor* tensor_ = nullptr;
};

// A double, as PyTorch passes a Python number.
class Scalar : Uncopyable {
 public:
  explicit Scalar(double value) : scalar_(aclCreateScalar(&value, ACL_DOUBLE)) {}
  ~Scalar() { check(aclDestroyScalar(scalar_)); }

  operator aclScalar*() const { return scalar_; }

 private:
  aclScalar* scalar_;
};

inline std::vector<aclFloat16> toFloat16(const std::vector<float>& values) {
  std::vector<aclFloat16> halves(values.size());
  for (size_t i = 0; i < values.size(); ++i) halves[i] = aclFloatToFloat16(values[i]);
  return halves;
}

// A NaN stays, so that it cannot pass for a small error.
inline double largerError(double largest, double error) {
  return std::isnan(largest) || std::fabs(error) <= largest ? largest : std::fabs(error);
}

// Prints a result, and returns the program's exit status.
template <class T>
int report(const char* title, const std::vector<T>& result, const std::vector<T>& expected) {
  std::printf("%s:", title);
  for (const T value : result) std::printf(" %g", static_cast<double>(value));
  std::puts(result == expected ? "" : " (wrong)");
  return result == expected ? EXIT_SUCCESS : EXIT_FAILURE;
}

}  // namespace example
