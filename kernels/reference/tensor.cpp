#include "kernels/reference/tensor.h"

namespace foothill::reference {

Tensor::Tensor(DType dtype, Dims shape, std::byte* data) : Tensor(dtype, shape, shape, data) {
  for (int axis = 0; axis < shape.size(); ++axis) {
    strides_[axis] = elementCount({shape.begin() + axis + 1, shape.size() - axis - 1});
  }
}

std::byte* Tensor::locate(const Position& position) const {
  const int leadingAxes = position.size() - shape_.size();
  int64_t offset = 0;
  for (int axis = 0; axis < shape_.size(); ++axis) {
    if (shape_[axis] != 1) offset += position[leadingAxes + axis] * strides_[axis];
  }
  return data_ + offset * elementBytes_;
}

Element Tensor::get(const Position& position) const {
  Element element{dtype_};
  std::memcpy(element.bytes, locate(position), elementBytes_);
  return element;
}

void Tensor::set(const Position& position, const Element& element) const {
  std::memcpy(locate(position), element.bytes, elementBytes_);
}

Position positionOf(int64_t ordinal, Dims shape) {
  Position position(shape);
  for (int axis = shape.size() - 1; axis >= 0; --axis) {
    position[axis] = ordinal % shape[axis];
    ordinal /= shape[axis];
  }
  return position;
}

int64_t ordinalOf(const Position& position, Dims shape) {
  int64_t ordinal = 0;
  for (int axis = 0; axis < shape.size(); ++axis) ordinal = ordinal * shape[axis] + position[axis];
  return ordinal;
}

void copy(const Tensor& from, const Tensor& to) {
  forEachPosition(to.shape(), [&](const Position& position) { to.set(position, from.get(position)); });
}

void reshape(const Tensor& from, const Tensor& to) {
  forEachPosition(to.shape(), [&](const Position& position) {
    to.set(position, from.get(positionOf(ordinalOf(position, to.shape()), from.shape())));
  });
}

}  // namespace foothill::reference
