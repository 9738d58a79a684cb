#pragma once

#include <memory>

#include "backends/cpu/loop/map.h"

namespace foothill::backends::cpu {

// A view's elements as a row-major array of T: its own memory if that is such an array, and else a buffer.
template <class T>
class Dense {
 public:
  static_assert(std::is_same_v<T, float> || std::is_same_v<T, int64_t>);
  static constexpr DType kDType = std::is_same_v<T, float> ? DType::kF32 : DType::kI64;

  static Dense reading(const View& view) {
    Dense dense(view);
    if (dense.buffer_) copy(dense.asView(), view);
    return dense;
  }
  // For an output, which has the elements after `finish`.
  static Dense writing(const View& view) { return Dense(view); }
  void finish() const {
    if (buffer_) copy(view_, asView());
  }

  T* data() const { return buffer_ ? buffer_.get() : reinterpret_cast<T*>(view_.data); }
  T& operator[](int64_t place) const { return data()[place]; }

 private:
  explicit Dense(const View& view) : view_(view), strides_(denseStrides(view.shape)) {
    const bool aligned = reinterpret_cast<uintptr_t>(view.data) % alignof(T) == 0;
    if (isEmpty(view.shape) || (view.dtype == kDType && aligned && isContiguous(view.shape, view.strides))) return;
    buffer_ = std::make_unique_for_overwrite<T[]>(static_cast<size_t>(elementCount(view.shape)));
  }
  View asView() const { return {reinterpret_cast<std::byte*>(data()), kDType, view_.shape, strides_}; }

  View view_;
  Shape strides_;
  std::unique_ptr<T[]> buffer_;
};

}  // namespace foothill::backends::cpu
