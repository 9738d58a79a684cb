#include "ops/common/elements.h"

namespace foothill::ops {
namespace {

Rearranged asIntegers(Input operand) {
  const DType integer = sizeOf(operand.dtype()) == 1 ? DType::kI8 : DType::kI32;
  return {operand, operand.shape(), operand.strides(), integer, operand.view().offset};
}

[[noreturn]] void refuseExtent(const char* name) { refuse("{} gives an extent that does not fit in 63 bits", name); }

}  // namespace

Value elementsOf(Graph& g, Input operand) {
  operand.checkRank();
  operand.checkAddressable();
  return kNumbers.contains(operand.dtype()) ? g.strided(operand) : g.strided(asIntegers(operand));
}

Value elementsOf(Graph& g, const PerChip<DTypeSet>& dtypes, Input operand, Input other) {
  require::dtypeIn(dtypes[g.chip()], operand);
  require::sameDType(other, operand);
  return elementsOf(g, operand);
}

Value elementsTarget(Graph& g, Output out) {
  return kNumbers.contains(out.dtype()) ? g.target(out) : g.target(asIntegers(out));
}

void storeElements(Graph& g, Value elements, Output out) {
  require::shapeIs(out, elements.shape());
  g.store(elements, elementsTarget(g, out));
}

Shape noMargins(int rank) {
  Shape zeros;
  while (zeros.size() < rank) zeros.push(0);
  return zeros;
}

Value padAlong(Value x, int axis, int64_t before, int64_t after) {
  if (before == 0 && after == 0) return x;
  const Shape none = noMargins(x.rank());
  return pad(x, withExtent(none, axis, before), withExtent(none, axis, after), Scalar::ofInteger(0));
}

int64_t extentSum(const char* name, int64_t a, int64_t b) {
  if (__builtin_add_overflow(a, b, &a)) refuseExtent(name);
  return a;
}

int64_t extentProduct(const char* name, int64_t a, int64_t b) {
  if (__builtin_mul_overflow(a, b, &a)) refuseExtent(name);
  return a;
}

void require::lengthIs(IntArray array, int length) {
  if (array.count() != length) refuse("{} has {} entries, but must have {}", array.name(), array.count(), length);
}

void require::countIs(Input operand, int64_t count) {
  if (operand.count() != count) {
    refuse("{} has shape {}, but its number of elements must be {}", operand.name(), operand.shape(), count);
  }
}

void require::realUnlessComplex(ScalarInput scalar, Input tensor) {
  if (isComplex(scalar.dtype()) && !isComplex(tensor.dtype())) {
    refuse("{} has dtype {}, but must be real, since {} has dtype {}", scalar.name(), scalar.dtype(), tensor.name(),
           tensor.dtype());
  }
}

}  // namespace foothill::ops
