// Element access for the reference kernels: every element is found on its own, by index arithmetic.
#pragma once

#include <cstddef>
#include <cstring>

#include "base/dtype.h"
#include "base/shape.h"

namespace foothill::reference {

// One element of any dtype, as its bits.
struct Element {
  DType dtype = DType::kUndefined;
  std::byte bytes[16] = {};

  template <class T>
  static Element of(DType dtype, T value) {
    Element element{dtype};
    std::memcpy(element.bytes, &value, sizeof(T));
    return element;
  }

  template <class T>
  T as() const {
    T value;
    std::memcpy(&value, bytes, sizeof(T));
    return value;
  }
};

// One coordinate for each axis.
using Position = Shape;

// A view of host memory. A position may have more axes than the tensor: the two are aligned at the right, and the
// coordinate on an axis of extent 1 is ignored. That is all there is to broadcasting.
class Tensor {
 public:
  Tensor() = default;
  Tensor(DType dtype, Dims shape, Dims strides, std::byte* data)
      : dtype_(dtype), elementBytes_(sizeOf(dtype)), shape_(shape), strides_(strides), data_(data) {}
  // Dense and row-major.
  Tensor(DType dtype, Dims shape, std::byte* data);

  DType dtype() const { return dtype_; }
  Dims shape() const { return shape_; }
  Dims strides() const { return strides_; }

  Element get(const Position& position) const;
  // The element must have this tensor's dtype.
  void set(const Position& position, const Element& element) const;

 private:
  std::byte* locate(const Position& position) const;

  DType dtype_ = DType::kUndefined;
  int elementBytes_ = 0;
  Dims shape_;
  Shape strides_;
  std::byte* data_ = nullptr;
};

// The position of the element that comes `ordinal`th in row-major order, and the reverse.
Position positionOf(int64_t ordinal, Dims shape);
int64_t ordinalOf(const Position& position, Dims shape);

// In row-major order.
template <class Visit>
void forEachPosition(Dims shape, Visit visit) {
  const int64_t count = elementCount(shape);
  for (int64_t ordinal = 0; ordinal < count; ++ordinal) visit(positionOf(ordinal, shape));
}

// Copies the bits of `from`, broadcast to the shape of `to`.
void copy(const Tensor& from, const Tensor& to);

// Copies in row-major order between two shapes with the same number of elements.
void reshape(const Tensor& from, const Tensor& to);

}  // namespace foothill::reference
