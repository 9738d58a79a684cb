// Ascend's loads and stores through a block of indices.
#include "triton/lower/lowering.h"

namespace foothill::triton {
namespace {

// Builds the pointers and the mask of an indexed access, axis by axis.
class Indexed {
 public:
  Indexed(Step& step, const Extents& shape)
      : step_(step),
        shape_(shape),
        pointers_(broadcast(step.input(0), shape)),
        mask_(integer(Element::kI1, 1, shape)) {}

  Tensor wide(const Tensor& integers) const { return convert(step_.out, integers, Element::kI64); }
  Tensor operand(size_t number) const { return wide(step_.input(number)); }

  size_t axisIn(size_t number) const {
    const std::optional<int64_t> axis = step_.input(number)->constant;
    if (!axis || *axis < 0 || *axis >= std::ssize(shape_)) reject("dim must be a constant, and an axis");
    return *axis;
  }

  // The indices, with their axes from `first` on.
  Tensor spread(const Tensor& indices, size_t first) const {
    Extents shape(first, 1);
    shape.insert(shape.end(), indices->shape.begin(), indices->shape.end());
    shape.resize(shape_.size(), 1);
    return broadcast(step_.out.reshape(wide(indices), shape), shape_);
  }

  // A negative index counts from the bound, and one that is then outside it is passed over.
  Tensor bounded(const Tensor& indices, const Tensor& bound) {
    const Tensor fromEnd = multiply(wide(combine(Element::kI32, "($0 < 0)", {indices})), bound);
    Tensor places = add(indices, fromEnd);
    mask_ = both(mask_, isBelow(places, bound));
    return places;
  }

  // The places along an axis from `start` on. Those that reach `end` are passed over.
  Tensor window(size_t axis, const Tensor& start, const Tensor& end) {
    Tensor places = add(wide(positions(shape_, axis)), start);
    mask_ = both(mask_, isBelow(places, end));
    return places;
  }

  void move(const Tensor& places, const Tensor& stride) {
    pointers_ = advance(pointers_, multiply(places, stride), bytesOf(step_.inputType(0).pointee));
  }

  void load(const Tensor& other) {
    step_.give(step_.lowering.memory.load(pointers_, mask_,
                                          other ? broadcast(other, shape_) : integer(step_.type().element, 0, shape_)));
  }
  void store(const Tensor& values) { step_.lowering.memory.store(pointers_, mask_, values); }

 private:
  Step& step_;
  Extents shape_;
  Tensor pointers_;
  Tensor mask_;
};

// After the indices come a bound, the axis, and for each axis a stride, an end and a start.
Indexed byElement(Step& step, size_t indices) {
  const Extents& shape = step.input(indices)->shape;
  const size_t rank = shape.size();
  Indexed access(step, shape);
  for (size_t axis = 0; axis < rank; ++axis) {
    const size_t stride = indices + 3 + axis;
    const Tensor start = access.operand(stride + 2 * rank);
    Tensor places = access.window(axis, start, access.operand(stride + rank));
    if (axis == access.axisIn(indices + 2)) {
      places = add(access.bounded(access.operand(indices), access.operand(indices + 1)), start);
    }
    access.move(places, access.operand(stride));
  }
  return access;
}

// Its operands are the pointer, the indices, the values, the axis, a bound, and the ends, starts and strides.
void indexPut(Step& step) {
  const Extents& shape = step.input(2)->shape;
  const size_t rank = shape.size();
  Indexed access(step, shape);
  for (size_t axis = 0; axis < rank; ++axis) {
    Tensor places = access.window(axis, access.operand(5 + rank + axis), access.operand(5 + axis));
    if (axis == access.axisIn(3)) places = access.bounded(access.spread(step.input(1), axis), access.operand(4));
    access.move(places, access.operand(5 + 2 * rank + axis));
  }
  access.store(step.input(2));
}

void indexSelectSimd(Step& step) {
  const Extents& shape = step.type().shape;
  const Parts extents = step.group(2);
  const Parts starts = step.group(3);
  Indexed access(step, shape);
  Tensor stride = integer(Element::kI64, 1);
  for (size_t axis = shape.size(); axis-- > 0;) {
    const bool isIndexed = static_cast<int64_t>(axis) == step.op.integer("dim");
    access.move(isIndexed ? access.spread(step.input(1), axis) : access.window(axis, starts.at(axis), extents.at(axis)),
                stride);
    stride = multiply(stride, extents.at(axis));
  }
  access.load(nullptr);
}

// Its operands are the pointer, the indices, the axis, a bound, the result's ends, the source's starts and strides,
// perhaps what stands in for a missing row, and a block of the result's type.
void custom(Step& step) {
  const std::string name = step.op.text("name");
  if (name != "__builtin_index_select") reject("the custom operation {} is code for a chip", quoted(name));
  const Extents& shape = step.type().shape;
  const size_t indexRank = step.input(1)->shape.size();
  if (indexRank == 0 || indexRank > shape.size()) reject("the indices have the wrong rank");
  const size_t rank = shape.size() + 1 - indexRank;
  const size_t starts = 4 + shape.size();
  Indexed access(step, shape);
  const size_t indexed = access.axisIn(2);
  for (size_t axis = 0; axis < rank; ++axis) {
    const size_t own = axis <= indexed ? axis : axis + indexRank - 1;
    access.move(axis == indexed ? access.bounded(access.spread(step.input(1), axis), access.operand(3))
                                : access.window(own, access.operand(starts + axis), access.operand(4 + own)),
                access.operand(starts + rank + axis));
  }
  const Parts inputs = step.group(0);
  access.load(inputs.size() > starts + 2 * rank ? convert(step.out, inputs.back(), step.type().element) : nullptr);
}

}  // namespace

void addIndexedRules(Rules& rules) {
  rules["ascend.gather_out_to_ub"] = [](Step& step) {
    const Parts other = step.group(7);
    byElement(step, 1).load(other.empty() ? nullptr : other[0]);
  };
  rules["ascend.scatter_ub_to_out"] = [](Step& step) { byElement(step, 2).store(step.input(1)); };
  rules["ascend.index_put"] = indexPut;
  rules["ascend.index_select_simd"] = indexSelectSimd;
  rules["hivm.hir.custom"] = custom;
}

}  // namespace foothill::triton
