#include <cmath>

#include "tests/support/harness.h"

namespace foothill::test {
namespace {

TEST(Softmax, Rows) {
  const HostTensor x = f32({7, -INFINITY, 7, -INFINITY, -INFINITY, -INFINITY, 1, NAN, 2}, {3, 3});
  expectRow(OP(Softmax), {x, 1, f32({0.5, 0, 0.5, NAN, NAN, NAN, NAN, NAN, NAN}, {3, 3})});
  expectRow(OP(Softmax), {f16({1000, 0, 1000, 200}, {2, 2}), 0, f16({0.5, 0, 0.5, 1}, {2, 2})});
  expectRow(OP(LogSoftmax), {f32({-1000, 0, 0}), -1, f32({-1000.6931, -0.6931472, -0.6931472})}, ulps(2));
  expectRow(OP(SoftmaxBackward), {f32({4, 0}), f32({0.25, 0.75}), 0, f32({0.75, -0.75})});
  expectRow(OP(LogSoftmaxBackward), {f32({1, 2}), f32({0, -INFINITY}), 0, f32({-2, 2})});
  expectRefusal(OP(Softmax), {x, 2, x}, kInvalid, {"dim"});
}

TEST(Softmax, FindsTheGreatestInTheTailOfALongLine) {
  // 1 / (1 + 4096 exp(-10)), and that times exp(-10).
  std::vector<Number> x(4096, -330);
  std::vector<Number> shares(4096, 3.828123e-5);
  x.emplace_back(-320);
  shares.emplace_back(0.8432001);
  expectRow(OP(Softmax), {f32(x), 0, f32(shares)}, within(0, 1e-6));
}

}  // namespace
}  // namespace foothill::test
