#include "tests/oracle/oracle.h"

#include <cmath>

#include "tests/oracle/pytorch/peer.h"

namespace foothill::test {
namespace {

double epsilonOf(aclDataType dtype) {
  if (dtype == kF16) return 0x1p-10;
  if (dtype == kBF16) return 0x1p-7;
  if (dtype == kF32) return 0x1p-23;
  return dtype == kF64 ? 0x1p-52 : 0;
}

}  // namespace

std::optional<HostTensor> runInPyTorch(const Op& op, const Args& args) {
  std::vector<HostTensor> copies(args.size());
  std::vector<pytorch::Argument> arguments(args.size());
  for (size_t i = 0; i < args.size(); ++i) {
    if (const HostScalar* scalar = args[i].hostScalar()) arguments[i] = *scalar;
    if (const HostTensor* tensor = args[i].hostTensor()) {
      copies[i] = *tensor;
      arguments[i] = pytorch::Tensor{tensor->dtype, arrange(tensor->shape, kDense), copies[i].bytes.data()};
    }
  }
  try {
    pytorch::equivalentOf(op.name, arguments)();
  } catch (const std::exception&) {
    return std::nullopt;
  }
  return copies[op.outputPosition()];
}

void expectWithin(double ulps, const HostTensor& actual, const HostTensor& expected) {
  HostTensor forgiven = actual;
  for (size_t i = 0; ulps > 0 && i < actual.size(); ++i) {
    const Number ours = actual.get(i);
    const Number theirs = expected.get(i);
    const long double allowed =
        ulps * epsilonOf(partOf(actual.dtype)) * std::max(1.0L, std::hypot(theirs.re, theirs.im));
    if (std::abs(ours.re - theirs.re) <= allowed && std::abs(ours.im - theirs.im) <= allowed &&
        std::isfinite(allowed)) {
      forgiven.set(i, theirs);
    }
  }
  expectEqual(forgiven, expected);
}

bool compareWithPyTorch(const Op& op, const Args& args, double ulps) {
  if (Call(op, args).prepare() != 0) return false;
  const std::optional<HostTensor> expected = runInPyTorch(op, args);
  if (!expected) return false;
  SCOPED_TRACE(toString(op, args));
  for (const Layout layout : {kDense, kTransposed}) expectWithin(ulps, run(op, args, layout), *expected);
  return true;
}

HostTensor uniform(Generator& random, aclDataType dtype, const Shape& shape, double low, double high, double step) {
  const bool isSigned = dtype != kBool && categoryOf(dtype) != Category::kUnsigned;
  const auto next = [&] {
    const double value = random.real(isSigned ? low : std::max(low, 0.0), high);
    return step == 0 ? value : std::floor(value / step) * step;
  };
  HostTensor tensor = blank(dtype, shape);
  for (size_t i = 0; i < tensor.size(); ++i)
    tensor.set(i, dtype == kBool ? Number(random.oneIn(2)) : Number{next(), next()});
  return tensor;
}

}  // namespace foothill::test
