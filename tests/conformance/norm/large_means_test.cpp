// Data whose mean is far larger than its spread, where a sum in F32 loses the digits that matter.
#include <cmath>

#include "tests/support/harness.h"

namespace foothill::test {
namespace {

constexpr double kTinyEps = 0x1p-40;
constexpr double kScaleOfFlatData = 0x1p20;
// Zeros of either sign pass, and nothing else does.
constexpr Tolerance kNothing = within(1e-300);

// `low` and `high` in turn.
HostTensor alternating(double low, double high, const Shape& shape) {
  return f32({low, high}).repeated(static_cast<size_t>(elementCount(shape) / 2)).reshaped(shape);
}

TEST(FlatData, LayerNormGivesZeros) {
  const struct {
    aclDataType dtype;
    double value;
    int64_t length;
  } cases[] = {{kF32, 1000.1, 768}, {kF32, 0.1, 4101},   {kF32, -3e38, 37},  {kF32, 1e-30, 50},
               {kF16, 254.7, 9001}, {kBF16, 3e38, 1030}, {kF64, 1000.1, 768}};
  for (const auto& [dtype, value, length] : cases) {
    const aclDataType wide = dtype == kF64 ? kF64 : kF32;
    const HostTensor x = full(dtype, {2, length}, value);
    expectRowIn(kDense, OP(LayerNorm),
                {x, ints({length}), nullptr, nullptr, kTinyEps, full(dtype, {2, length}, 0), full(wide, {2}, x.get(0)),
                 full(wide, {2}, kScaleOfFlatData)},
                kNothing);
  }
}

TEST(FlatData, ImagesGiveZeros) {
  const HostTensor x = full(kF32, {1, 1, 224, 224}, 254.7), zeros = full(kF32, x.shape, 0);
  const HostTensor mean = f32({254.7}), scale = f32({kScaleOfFlatData}), one = f32({1}), zero = f32({0});
  expectRowIn(kDense, OP(GroupNorm), {x, one, zero, 1, 1, 224 * 224, 1, kTinyEps, zeros, mean, scale}, kNothing);
  expectRowIn(kDense, OP(InstanceNorm), {x, one, zero, "NCHW", kTinyEps, zeros, mean, zero}, kNothing);
  expectRowIn(kDense, OP(BatchNormStats), {x, kTinyEps, mean, scale});
}

TEST(FlatData, BatchNormGivesZeros) {
  for (const Shape& shape : {Shape{700, 19}, Shape{9, 19, 77}}) {
    const HostTensor mean = full(kF32, {19}, 1000.1), ones = full(kF32, {19}, 1);
    expectRow(OP(BatchNorm),
              {full(kF32, shape, 1000.1), nullptr, nullptr, becomes(ones, mean), becomes(ones, full(kF32, {19}, 0)),
               true, 1.0, kTinyEps, full(kF32, shape, 0), mean, nullptr},
              kNothing);
  }
  expectRow(OP(BatchNormGatherStatsWithCounts),
            {blank(kF32, {2, 1}), full(kF32, {3, 1}, 254.7), full(kF32, {3, 1}, kScaleOfFlatData), nullptr, nullptr,
             0.1, kTinyEps, f32({50176, 37, 1001}), f32({254.7}), f32({kScaleOfFlatData})});
}

// Moving all outputs alike is nothing that the input could do.
TEST(FlatData, AFlatGradientGivesZeros) {
  constexpr int64_t kLength = 768;
  const HostTensor x = full(kF32, {1, 1, kLength}, 1000.1), grad = full(kF32, x.shape, 0.1),
                   zeros = full(kF32, x.shape, 0);
  const HostTensor mean = f32({1000.1}), scale = f32({kScaleOfFlatData}), zero = f32({0});
  expectRow(OP(LayerNormBackward),
            {grad, x, ints({kLength}), mean, scale, nullptr, nullptr, flags({1, 1, 0}), zeros, zeros, nullptr},
            kNothing);
  expectRow(OP(GroupNormBackward),
            {grad, x, mean, scale, nullptr, 1, 1, kLength, 1, flags({1, 1, 0}), zeros, zero, nullptr}, kNothing);
  expectRow(OP(BatchNormBackward),
            {grad, x, nullptr, nullptr, nullptr, mean, scale, true, kTinyEps, flags({1, 1, 0}), zeros, zero, nullptr},
            kNothing);
}

// The two values are neighbours in F32, so their mean is no F32.
TEST(LargeMeans, NeighbouringValuesNormaliseToOnes) {
  const Shape shape{1, 1, 30, 34};
  const HostTensor x = alternating(1e6, 1e6 + 0.0625, shape), unit = alternating(-1, 1, shape);
  const HostTensor one = f32({1}), zero = f32({0}), mean = f32({1e6});
  expectRow(OP(LayerNorm), {x, ints({30, 34}), nullptr, nullptr, 0.0, unit, mean, f32({32})});
  expectRow(OP(GroupNorm), {x, nullptr, nullptr, 1, 1, 30 * 34, 1, 0.0, unit, mean, f32({32})});
  expectRow(OP(InstanceNorm), {x, one, zero, "NCHW", 0.0, unit, mean, f32({0x1p-10})});
  expectRow(OP(BatchNorm), {x.reshaped({1020, 1}), one, zero, nullptr, nullptr, true, 0.1, 0.0,
                            unit.reshaped({1020, 1}), mean, nullptr});
}

// One element of n is 1 and the others 0: they normalise to sqrt(n - 1) and -1 / sqrt(n - 1).
TEST(LargeMeans, TheFirstElementMayStandAlone) {
  constexpr int64_t kLength = 4097;
  constexpr Tolerance kOneRunOfASum = within(0, 64 * 0x1p-24);
  for (const aclDataType dtype : {kF32, kF16}) {
    HostTensor x = full(dtype, {kLength}, 0), unit = full(dtype, {kLength}, -1.0 / 64);
    x.set(0, 1000.1);
    unit.set(0, 64);
    expectRowIn(kDense, OP(LayerNorm), {x, ints({kLength}), nullptr, nullptr, 0.0, unit, nullptr, nullptr},
                kOneRunOfASum);
  }
}

TEST(LargeMeans, SquaresMayLeaveTheRangeOfF32) {
  for (const double size : {0x1p100, 0x1p-100}) {
    expectRow(OP(LayerNorm), {alternating(-size, size, {40}), ints({40}), nullptr, nullptr, 0.0,
                              alternating(-1, 1, {40}), f32({0}), f32({1 / size})});
  }
}

}  // namespace
}  // namespace foothill::test
