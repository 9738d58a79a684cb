#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>

namespace foothill {

inline constexpr int kMaxRank = 8;

// Extents or strides that live elsewhere.
class Dims {
 public:
  constexpr Dims() = default;
  constexpr Dims(const int64_t* data, int size) : data_(data), size_(size) {}

  constexpr int size() const { return size_; }
  constexpr int64_t operator[](int axis) const { return data_[axis]; }
  constexpr const int64_t* begin() const { return data_; }
  constexpr const int64_t* end() const { return data_ + size_; }

  friend constexpr bool operator==(Dims a, Dims b) {
    if (a.size_ != b.size_) return false;
    for (int axis = 0; axis < a.size_; ++axis) {
      if (a[axis] != b[axis]) return false;
    }
    return true;
  }

 private:
  const int64_t* data_ = nullptr;
  int size_ = 0;
};

// Up to kMaxRank extents or strides, held by value.
class Shape {
 public:
  Shape() = default;
  explicit Shape(Dims dims) {
    for (const int64_t extent : dims) push(extent);
  }
  Shape(std::initializer_list<int64_t> dims) : Shape(Dims(dims.begin(), static_cast<int>(dims.size()))) {}

  // Refuses a ninth axis.
  void push(int64_t extent) {
    if (size_ == kMaxRank) refuseRank();
    data_[size_++] = extent;
  }

  int size() const { return size_; }
  int64_t operator[](int axis) const { return data_[axis]; }
  int64_t& operator[](int axis) { return data_[axis]; }
  operator Dims() const { return {data_, size_}; }  // NOLINT(google-explicit-constructor)

 private:
  [[noreturn]] static void refuseRank();

  int64_t data_[kMaxRank] = {};
  int size_ = 0;
};

constexpr bool isEmpty(Dims shape) {
  for (const int64_t extent : shape) {  // NOLINT(readability-use-anyofallof)
    if (extent == 0) return true;
  }
  return false;
}

// Saturates at INT64_MAX, so that it is safe on a shape that has not been checked yet.
constexpr int64_t elementCount(Dims shape) {
  int64_t count = 1;
  for (const int64_t extent : shape) {
    if (__builtin_mul_overflow(count, extent, &count)) count = INT64_MAX;
  }
  return count;
}

// Dense and row-major. The stride of an axis of extent 1 means nothing.
bool isContiguous(Dims shape, Dims strides);

constexpr bool broadcastsTo(Dims shape, Dims target) {
  const int added = target.size() - shape.size();
  if (added < 0) return false;
  for (int axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] != 1 && shape[axis] != target[axis + added]) return false;
  }
  return true;
}

// Widens `shape` so that `other` broadcasts to it. False if the two do not broadcast.
bool broadcastInto(Shape& shape, Dims other);

std::string describe(Dims dims);

}  // namespace foothill
