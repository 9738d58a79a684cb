#include <algorithm>
#include <cmath>

#include "tests/support/harness.h"
#include "tests/support/named.h"
#include "tests/support/reals.h"

namespace foothill::test {
namespace {

TEST(TransposeBatchMatMul, EachArrangement) {
  const HostTensor x1 = eighths(kF16, {3, 2, 16}, 1);
  const HostTensor x2 = eighths(kF16, {2, 16, 16}, 2);
  // Of [M, B, N].
  const auto productAt = [&](int64_t i) {
    return sumOver(
        16, [&](int64_t k) { return realAt(x1, i / 16 * 16 + k) * realAt(x2, i / 16 % 2 * 256 + k * 16 + i % 16); });
  };
  const Named plain{{"x1", x1},
                    {"x2", x2},
                    {"permX1", ints({1, 0, 2})},
                    {"permX2", ints({0, 1, 2})},
                    {"permY", ints({1, 0, 2})},
                    {"batchSplitFactor", 1},
                    {"out", rounded(kF16, {3, 2, 16}, productAt)}};
  const Named swapped{
      {"x1", rounded(kF16, {2, 3, 16}, [&](int64_t i) { return realAt(x1, i / 16 % 3 * 32 + i / 48 * 16 + i % 16); })},
      {"x2", rounded(kF16, x2.shape, [&](int64_t i) { return realAt(x2, i / 256 * 256 + i % 16 * 16 + i / 16 % 16); })},
      {"permX1", ints({0, 1, 2})},
      {"permX2", ints({0, 2, 1})}};
  const HostTensor split =
      rounded(kF16, {4, 3, 8}, [&](int64_t i) { return productAt(i / 8 % 3 * 32 + i / 24 * 8 + i % 8); });
  constexpr int64_t kPackedSixtyFour = 0x42800000;
  const HostTensor codes = rounded(kI8, {3, 1, 32}, [&](int64_t i) { return productAt(i) * 64; });
  for (const Op& op : {OP(TransposeBatchMatMul), OP(TransposeBatchMatMulWeightNz)}) {
    expectRow(op, plain);
    expectRow(op, plain.with(swapped));
    expectRow(op, plain.with({{"batchSplitFactor", 4}, {"out", split}}));
    expectRow(op, plain.with({{"scale", full(kI64, {32}, kPackedSixtyFour)}, {"out", codes}}));
    expectRefusal(op, plain.with("permX1", ints({1, 1, 2})), {"permX1 is [1, 1, 2]"});
    expectRefusal(op, plain.with("batchSplitFactor", 3), {"must divide 32"});
  }
}

TEST(FusedMatmul, EachEnding) {
  const Op op = OP(FusedMatmul);
  const HostTensor x1 = f16({1, 2}, {1, 1, 2});
  const HostTensor x2 = f16({1, -3, 0, 1}, {2, 2});
  const auto each = [](const auto& function) { return f16({function(1.5), function(-1.0)}, {1, 1, 2}); };
  const auto expectEnding = [&](const char* name, const Arg& x3, const HostTensor& want) {
    expectRow(op, {x1, x2, f16({0.5, 0}), x3, name, 0, want}, ulps(1), name);
  };
  expectEnding("", nullptr, each([](double x) { return x; }));
  expectEnding("add", f16({3, 3}), each([](double x) { return x + 3; }));
  expectEnding("mul", f16({3, 3}), each([](double x) { return x * 3; }));
  expectEnding("relu", nullptr, each([](double x) { return std::max(x, 0.0); }));
  expectEnding("gelu_erf", nullptr, each([](double x) { return x * std::erfc(-x / std::sqrt(2.0)) / 2; }));
  expectEnding("gelu_tanh", nullptr, each([](double x) {
                 return x * (1 + std::tanh(std::sqrt(2 / M_PI) * (x + 0.044715 * x * x * x))) / 2;
               }));
  expectRow(op, {f16({2048, 1}, {1, 2}), f16({1, 1}, {2, 1}), nullptr, nullptr, "16cast32", 0, f32({2049}, {1, 1})});
  expectRefusal(op, {x1, x2, nullptr, nullptr, "add", 0, x1}, kInvalid, {"x3 must be given"});
}

TEST(GroupedMatmulAdd, AccumulatesEachGroup) {
  const HostTensor x = f16({1, 2, 3, 4, 5, 6}, {3, 2});
  const HostTensor weight = f16({1, 10, 100}, {3, 1});
  const auto sums = [](const Shape& shape) {
    return becomes(full(kF32, shape, 1), f32({2, 3, 1, 1, 531, 641}, shape));
  };
  expectRow(OP(GroupedMatmulAdd), {x, weight, i64({1, 1, 3}), sums({3, 2, 1}), true, false, 2});
  expectRow(OP(GroupedMatmulAddV2), {x, weight, i64({1, 0, 2}), sums({6, 1}), true, false, 2, 1});
  expectRow(OP(GroupedMatmulAddV2), {f16({1, 3, 5, 2, 4, 6}, {2, 3}), weight.reshaped({1, 3}), i64({1, 1, 3}),
                                     sums({3, 2, 1}), false, true, 2, 0});
}

TEST(AddLora, EachRowHasItsAdapter) {
  const HostTensor y = eighths(kF16, {4, 20}, 1);
  const HostTensor x = eighths(kF16, {4, 16}, 2);
  const HostTensor a = eighths(kF16, {3, 2, 16, 16}, 3);
  const HostTensor b = eighths(kF16, a.shape, 4);
  const std::vector<int> adapters{2, -1, 0, 2};
  // Each row times the transpose of its adapter's matrix in layer 1.
  const auto through = [&](const HostTensor& rows, const HostTensor& weights) {
    return rounded(kF64, x.shape, [&](int64_t i) {
      const int64_t adapter = adapters[i / 16];
      return sumOver(adapter < 0 ? 0 : 16, [&](int64_t k) {
        return realAt(rows, i / 16 * 16 + k) * realAt(weights, (adapter * 2 + 1) * 256 + i % 16 * 16 + k);
      });
    });
  };
  for (const bool twoFactors : {true, false}) {
    const HostTensor change = through(twoFactors ? through(x, a) : x, b);
    const HostTensor want = rounded(kF16, y.shape, [&](int64_t i) {
      const int64_t column = i % 20 - 3;
      return realAt(y, i) + (column >= 0 && column < 16 ? realAt(change, i / 20 * 16 + column) / 2 : 0);
    });
    expectRow(OP(AddLora),
              {becomes(y, want), x, b, i32({2, -1, 0, 2}), twoFactors ? Arg(a) : Arg(nullptr), 1, 0.5, 3, 16, want});
  }
  expectFault(OP(AddLora), {y, x, b, i32({3, 0, 0, 0}), a, 1, 0.5, 3, 16, y});
}

}  // namespace
}  // namespace foothill::test
