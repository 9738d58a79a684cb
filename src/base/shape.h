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
  // The axes from `first` up to, but not including, `last`.
  constexpr Dims part(int first, int last) const { return {data_ + first, last - first}; }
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

// A set of axes.
struct Axes {
  uint32_t bits = 0;

  static constexpr Axes only(int axis) { return {1U << axis}; }
  // From `begin` up to, but not including, `end`.
  static constexpr Axes range(int begin, int end) { return {(1U << end) - (1U << begin)}; }
  static constexpr Axes all(int rank) { return range(0, rank); }
  constexpr bool contains(int axis) const { return (bits >> axis & 1) != 0; }
  constexpr Axes operator|(Axes other) const { return {bits | other.bits}; }
  constexpr Axes operator-(Axes other) const { return {bits & ~other.bits}; }
};

// A negative axis counts from the end.
constexpr int fromEnd(int axis, int rank) { return axis < 0 ? axis + rank : axis; }

// `dims` with `replacement` in place of its entry for `axis`.
Shape spliced(Dims dims, int axis, Dims replacement);
// With an extent of 1 on each of `axes` if `keepDim`, and else without them.
Shape reduced(Dims shape, Axes axes, bool keepDim);
// Row-major strides with `last` between neighbours, and 0 on an axis of extent 1 as in a graph.
Shape denseStrides(Dims shape, int64_t last = 1);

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
