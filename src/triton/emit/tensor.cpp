#include "triton/emit/tensor.h"

#include <algorithm>

namespace foothill::triton {
namespace {

Extents withoutUnitAxes(Extents shape) {
  std::erase(shape, 1);
  return shape;
}

}  // namespace

const char* cTypeOf(Element element) {
  constexpr const char* kNames[] = {"void", "u8",  "i8",  "i16", "i32", "i64", "u8",
                                    "u8",   "u16", "u16", "f32", "f64", "u64"};
  return kNames[static_cast<int>(element)];
}

Tensor share(Node node) { return std::make_shared<const Node>(std::move(node)); }

Tensor uniform(Element element, const std::string& text, const Extents& shape) {
  return share({element, shape, [text](const Index& /*index*/) { return Expression(text); }, 0, true, true});
}

Tensor integer(Element element, int64_t value, const Extents& shape) {
  const auto bits = static_cast<uint64_t>(value);
  Node node = *uniform(
      element, element == Element::kI1 ? format("{}", bits & 1) : format("(({}){:#x}UL)", cTypeOf(element), bits),
      shape);
  node.constant = value;
  return share(std::move(node));
}

Node inMemory(Element element, const Extents& shape, const std::string& data,
              const std::shared_ptr<const void>& keeps) {
  const auto at = [data, shape, keeps](const Index& index) {
    return Expression(data + "[$0]", {linearIndex(index, shape)});
  };
  return {.element = element, .shape = shape, .at = at, .weight = 1, .data = data};
}

Tensor positions(const Extents& shape, size_t axis) {
  return share({Element::kI32, shape,
                [axis](const Index& index) { return Expression("POSITION($0)", {index.at(axis)}, {{1}}); }, 0,
                shape.size() == 1});
}

Tensor combine(Element element, const std::string& pattern, const std::vector<Tensor>& operands, int weight,
               const Expression::Form& form) {
  Node node{.element = element, .shape = {}, .at = {}, .weight = weight, .isUniform = true};
  for (const Tensor& operand : operands) {
    if (node.shape.empty()) node.shape = operand->shape;
    if (!operand->shape.empty() && operand->shape != node.shape) reject("the operands differ in shape");
    node.weight += operand->weight;
    node.isFlat = node.isFlat && operand->isFlat;
    node.isUniform = node.isUniform && operand->isUniform;
  }
  node.at = [pattern, operands, form](const Index& index) {
    std::vector<Expression> elements;
    elements.reserve(operands.size());
    for (const Tensor& operand : operands) elements.push_back(operand->at(operand->shape.empty() ? Index() : index));
    return Expression(pattern, std::move(elements), form);
  };
  return share(std::move(node));
}

Tensor reindex(const Tensor& source, const Extents& shape, std::function<Index(const Index&)> map, int weight) {
  countOf(shape);
  if (source->isUniform || source->shape.empty()) {
    Node node = *source;
    node.shape = shape;
    node.at = [source](const Index& /*index*/) { return source->first(); };
    node.isUniform = true;
    node.unrounded = node.transposeOf = nullptr;
    node.isScratch = false;
    node.data.clear();
    return share(std::move(node));
  }
  const auto at = [source, map = std::move(map)](const Index& index) { return source->at(map(index)); };
  return share({source->element, shape, at, source->weight + weight, false, false, {}, source->origin});
}

Tensor broadcast(const Tensor& source, const Extents& shape) {
  if (source->shape == shape) return source;
  const Extents& from = source->shape;
  const auto fits = [](int64_t extent, int64_t wanted) { return extent == 1 || extent == wanted; };
  if (!from.empty() && !std::ranges::equal(from, shape, fits)) reject("the shapes do not broadcast");
  return reindex(source, shape, [from](Index index) {
    for (size_t axis = 0; axis < from.size(); ++axis) {
      if (from[axis] == 1) index.at(axis) = Expression(0);
    }
    return index;
  });
}

Tensor reshapeLazily(const Tensor& source, const Extents& shape) {
  if (source->count() != countOf(shape)) reject("the shapes differ in size");
  if (source->shape == shape) return source;
  if (source->isFlat) {
    Node node = *reindex(source, shape, [shape](const Index& index) { return Index{linearIndex(index, shape)}; });
    node.isFlat = true;
    node.data = source->data;
    node.isBorrowed = source->isBorrowed;
    return share(std::move(node));
  }
  if (withoutUnitAxes(source->shape) != withoutUnitAxes(shape)) return nullptr;
  return reindex(source, shape, [from = source->shape, shape](const Index& index) {
    Index inner(from.size(), Expression(0));
    for (size_t axis = 0, outer = 0; axis < from.size(); ++axis) {
      if (from[axis] == 1) continue;
      while (shape[outer] == 1) ++outer;
      inner[axis] = index.at(outer++);
    }
    return inner;
  });
}

Tensor withOrigin(const Tensor& pointers, const std::string& origin) {
  Node node = *pointers;
  node.origin = origin;
  node.isScratch = false;
  node.at = [pointers](const Index& index) { return pointers->at(index); };
  return share(std::move(node));
}

Expression linearIndex(const Index& index, const Extents& shape) {
  if (index.size() == 1) return index[0];
  std::optional<Expression> place;
  for (size_t axis = 0; axis < index.size(); ++axis) {
    if (shape.at(axis) > 1) place = place ? affine(*place, shape[axis], index[axis]) : index[axis];
  }
  return place.value_or(Expression(0));
}

Expression affine(const Expression& index, int64_t scale, const Expression& offset) {
  if (scale == 1 && offset.pattern == "0") return index;
  return {scale == 1 ? "($0 + $1)" : format("($0 * {} + $1)", scale), {index, offset}, {{scale, 1}}};
}

}  // namespace foothill::triton
