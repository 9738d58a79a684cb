#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace foothill {

// An array of a size that is fixed when it is made, which takes no heap memory for up to kInline items.
template <class T, size_t kInline>
class SmallVector {
 public:
  SmallVector() = default;
  explicit SmallVector(size_t size) : size_(size) {
    if (size > kInline) spilled_.resize(size);
  }

  SmallVector(const T* first, const T* last) : SmallVector(static_cast<size_t>(last - first)) {
    std::copy(first, last, data());
  }

  size_t size() const { return size_; }
  T* data() { return size_ > kInline ? spilled_.data() : inline_; }
  const T* data() const { return size_ > kInline ? spilled_.data() : inline_; }
  T& operator[](size_t index) { return data()[index]; }
  const T& operator[](size_t index) const { return data()[index]; }
  const T* begin() const { return data(); }
  const T* end() const { return data() + size_; }

 private:
  size_t size_ = 0;
  T inline_[kInline] = {};
  std::vector<T> spilled_;
};

}  // namespace foothill
