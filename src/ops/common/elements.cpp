#include "ops/common/elements.h"

namespace foothill::ops {
namespace {

Value asNumbers(Value argument) {
  if (kNumbers.contains(argument.dtype())) return argument;
  return argument.graph->reinterpret(argument, sizeOf(argument.dtype()) == 1 ? DType::kI8 : DType::kI32);
}

[[noreturn]] void refuseExtent(const char* name) { refuse("{} gives an extent that does not fit in 63 bits", name); }

}  // namespace

Value elementsOf(Graph& g, Input operand) {
  operand.checkRank();
  operand.checkAddressable();
  return asNumbers(g.strided(operand));
}

Value elementsTarget(Graph& g, Output out) { return asNumbers(g.target(out)); }

void storeElements(Graph& g, Value elements, Output out) {
  require::shapeIs(out, elements.shape());
  g.store(elements, elementsTarget(g, out));
}

Shape noMargins(int rank) {
  Shape zeros;
  while (zeros.size() < rank) zeros.push(0);
  return zeros;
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
