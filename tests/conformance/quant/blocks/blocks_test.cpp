#include "tests/support/harness.h"
#include "tests/support/small_floats.h"

namespace foothill::test {
namespace {

const char* usualRounding(aclDataType dtype) { return dtype == kHiF8 ? "round" : "rint"; }

// Of [M, N]. The scale is min(max(peak, leastPeak) / limit, mostScale).
struct BlockCodes {
  BlockCodes(const Reals& x, aclDataType dtype, const BlockNumbers& down, const BlockNumbers& across, double limit,
             double mostScale = kInf, double leastPeak = 0, const char* roundMode = "") {
    const int64_t n = std::ssize(across.ofPlace);
    const auto blockOf = [&](int64_t i) { return down.ofPlace[i / n] * across.count + across.ofPlace[i % n]; };
    Reals peaks(down.count * across.count, leastPeak);
    for (int64_t i = 0; i < std::ssize(x); ++i) {
      if (blockOf(i) >= 0) peaks[blockOf(i)] = std::max(peaks[blockOf(i)], std::abs(x[i]));
    }
    scales =
        rounded(kF32, {down.count, across.count}, [&](int64_t i) { return std::min(peaks[i] / limit, mostScale); });
    const auto scaled = [&](int64_t i) { return blockOf(i) < 0 || x[i] == 0 ? 0 : x[i] / realAt(scales, blockOf(i)); };
    codes = codesFor(dtype, {std::ssize(down.ofPlace), n}, realsFrom(std::ssize(x), scaled), roundMode);
  }

  HostTensor codes;
  HostTensor scales;
};

void expectBlocks(const Op& op, const Named& call, const BlockCodes& want) {
  expectRow(op, call.with({{"dstType", want.codes.dtype}, {"yOut", want.codes}, {"scaleOut", want.scales}}));
}

TEST(DynamicBlockQuant, GivesEachBlockItsScale) {
  const HostTensor x = seeded(1, kF16, {3, 130});
  const Reals values = realsOf(x);
  for (const aclDataType dtype : {kI8, kE4M3, kE5M2, kHiF8}) {
    const Named call{{"x", x}, {"roundMode", usualRounding(dtype)}, {"rowBlockSize", 1}, {"colBlockSize", 128}};
    for (const Op& op : {OP(DynamicBlockQuant), OP(DynamicBlockQuantV2)}) {
      expectBlocks(op, call, {values, dtype, {3, 1}, {130, 128}, largestOf(dtype)});
    }
    if (dtype == kI8) continue;
    for (const Op& op : {OP(GroupedDynamicBlockQuant), OP(GroupedDynamicBlockQuantV2)}) {
      expectBlocks(op, call.with("groupList", i32({1, 1, 2})),
                   {values, dtype, {3, 1, {1, 1, 2}}, {130, 128}, largestOf(dtype)});
    }
  }
  const Named square{{"x", x}, {"rowBlockSize", 2}, {"colBlockSize", 4}};
  expectBlocks(OP(DynamicBlockQuantV2), square.with({{"dstTypeMax", 100.0}, {"minScale", 64.0}}),
               {values, kI8, {3, 2}, {130, 4}, 100, 1.0 / 64});
  expectBlocks(OP(GroupedDynamicBlockQuantV2),
               square.with({{"groupList", i64({1, 3})}, {"dstTypeMax", 56.0}, {"roundMode", "hybrid"}}),
               {values, kHiF8, {3, 2, {1, 3}}, {130, 4}, 56, kInf, 0, "hybrid"});
  const Named batch{{"x", bf16({0, 0, 254, -3}, {2, 1, 2})},
                    {"yOut", i8({0, 0, 127, -2}, {2, 1, 2})},
                    {"scaleOut", f32({0, 2}, {2, 1, 1})},
                    {"dstType", kI8}};
  expectRow(OP(DynamicBlockQuant), square.with(batch));
  expectRefusal(OP(DynamicBlockQuantV2), square.with(batch).with("dstTypeMax", 128.0), {"dstTypeMax"});
  expectRefusal(OP(DynamicBlockQuant), square.with(batch).with("roundMode", "hybrid"), {"roundMode"});
}

TEST(QuantMax, MultipliesAndReportsThePeak) {
  const HostTensor x = f16({1.1, -7, 0.3, 500, -2, 3, 9, 9}, {4, 1, 2});
  const auto times = [&](const Reals& ofRows) {
    return realsFrom(8, [&](int64_t i) { return realAt(x, i) * ofRows[i / 2]; });
  };
  for (const auto& [dtype, mode] : kQuantizers) {
    if (dtype == kI8) continue;
    expectRow(OP(QuantMax),
              {x, f32({3}), mode, dtype, codesFor(dtype, x.shape, times({3, 3, 3, 3}), mode), f16({500})});
    expectRow(OP(GroupedQuantMax), {x, f32({3, 9, 0.5}), i64({1, 1, 3}), mode, dtype,
                                    codesFor(dtype, x.shape, times({3, 0.5, 0.5, 0}), mode), f16({7, 0, 500})});
  }
}

TEST(SwigluGroupQuant, ForwardAndBackward) {
  const HostTensor x = seeded(2, kF32, {4, 6});
  const HostTensor weight = seeded(3, kF32, {4, 1});
  const Reals held =
      realsFrom(24, [&](int64_t i) { return std::clamp(realAt(x, i), i % 6 < 3 ? -kInf : -1.25, 1.25); });
  const Reals gated = gatedHalves(held, 3);
  const Reals y = realsFrom(12, [&](int64_t i) { return gated[i] * realAt(weight, i / 3); });
  const Named call{{"x", x}, {"weight", weight}, {"groupIndex", i64({1, 0, 2})}, {"clampLimit", 1.25}};
  const auto expect = [&](const Named& changes, const Reals& values, const Shape& ends) {
    const BlockCodes want(values, kHiF8, {4, 5, ends}, {3, 3}, 15, kInf, 1e-8);
    const Named rest{{"dstType", kHiF8},
                     {"quantMode", 3},
                     {"dstTypeMax", 15.0},
                     {"yOut", want.codes},
                     {"yScaleOut", want.scales.reshaped({std::ssize(ends)})}};
    expectRow(OP(SwigluGroupQuant), call.with(rest).with(changes), within(0, 1e-5));
  };
  expect({{"outputOrigin", true}, {"yOriginOut", rounded(kF32, {4, 3}, y)}, {"scale", f32({1, 1, 1})}}, y, {1, 1, 3});
  expect({{"groupIndex", i64({3, 9})}}, y, {3, 4});
  expect({{"groupIndex", nullptr}, {"weight", nullptr}, {"clampLimit", -1.0}}, gatedHalves(realsOf(x), 3), {4});

  const Named falling{{"groupIndex", i64({3, -1})},
                      {"dstType", kHiF8},
                      {"quantMode", 3},
                      {"outputOrigin", true},
                      {"yOut", blank(kHiF8, {4, 3})},
                      {"yScaleOut", blank(kF32, {2})},
                      {"yOriginOut", blank(kF32, {4, 3})}};
  expectFault(OP(SwigluGroupQuant), call.with(falling).of(OP(SwigluGroupQuant)));

  const HostTensor gradient = seeded(4, kF32, {4, 3});
  const HostTensor origin = seeded(5, kF32, {4, 3});
  const HostTensor ofX = rounded(kF32, {4, 6}, [&](int64_t i) {
    if (i >= 18 || held[i] != realAt(x, i)) return 0.0;
    const double a = held[i / 6 * 6 + i % 3];
    const double gate = 1 / (1 + std::exp(-a));
    return realAt(gradient, i / 6 * 3 + i % 3) * realAt(weight, i / 6) *
           (i % 6 < 3 ? held[i + 3] * gate * (1 + a * (1 - gate)) : a * gate);
  });
  const HostTensor ofWeight = rounded(kF32, {4, 1}, [&](int64_t row) {
    return sumOver(row < 3 ? 3 : 0,
                   [&](int64_t j) { return realAt(gradient, row * 3 + j) * realAt(origin, row * 3 + j); });
  });
  const Named back =
      call.with({{"gradY", gradient}, {"yOrigin", origin}, {"gradXOut", ofX}, {"gradWeightOut", ofWeight}});
  expectRow(OP(SwigluGroupQuantGrad), back, within(1e-6, 1e-5));
  expectRefusal(OP(SwigluGroupQuantGrad), back.with("yOrigin", nullptr), {"yOrigin"});
}

// The codes that the outputs take, and with I32 as their words.
void expectIntegers(const Op& op, const Named& call, const char* y, const char* scale, const BlockCodes& want,
                    const Shape& shape) {
  const HostTensor codes = want.codes.reshaped(shape);
  const Named scaled = call.with(scale, want.scales.reshaped({shape[0]}));
  expectCodes(op, scaled, {{y, codes}}, ulps(1));
  if (codes.dtype == kI8) return;
  expectRowIn(kDense, op, scaled.with(y, inWords(kI32, codes).download()).of(op), ulps(1));
}

TEST(RotateQuant, RotatesEachRun) {
  const Shape shape{1, 128};
  const HostTensor x = eighths(kBF16, shape, 1);
  const HostTensor rotations = eighths(kBF16, {4, 32, 32}, 2);
  const HostTensor first = eighths(kBF16, {32, 32}, 2);
  const Reals y = realsOf(rounded(kBF16, shape, productOf(realsOf(x), realsOf(first), 32, 32)));
  const Named call{{"x", x}, {"rotation", first}, {"axis", -1}};
  for (const aclDataType dtype : {kI8, ACL_INT4}) {
    expectIntegers(OP(RotateQuant), call, "yOut", "scaleOut", {y, dtype, {1, 1}, {128, 128}, largestOf(dtype)}, shape);
  }
  const auto expect = [&](const Named& changes, const MxTensor& want) {
    expectCodes(OP(RotateQuant), call.with(changes), {{"yOut", want.codes}, {"scaleOut", want.scales}});
  };
  for (const aclDataType dtype : kMxDTypes) expect({{"alpha", f32({1.5})}}, MxTensor::of(y, shape, dtype, {shape, 1}));
  Reals clipped = realsOf(rounded(kBF16, shape, productOf(realsOf(x), realsOf(rotations), 32, 32, {0, 1, 2, 3})));
  for (int64_t begin = 0; begin < 128; begin += 32) {
    const std::span block(&clipped[begin], 32);
    const double limit = std::max(std::ranges::max(block), -std::ranges::min(block)) / 2;
    for (double& value : block) value = std::clamp(value, -limit, limit);
  }
  expect({{"rotation", rotations}, {"alpha", bf16({0.5})}, {"scaleAlg", 1}},
         MxTensor::of(clipped, shape, kE4M3, {shape, 1}, 448));
}

TEST(FlatQuant, MultipliesFromBothSides) {
  const HostTensor x = eighths(kF16, {2, 3, 8}, 1);
  const HostTensor left = eighths(kF16, {3, 3}, 2);
  const HostTensor right = eighths(kF16, {8, 8}, 3);
  const Reals inner = productOf(realsOf(x), realsOf(right), 8, 8);
  const Reals y =
      realsOf(rounded(kF16, x.shape, productOf(realsOf(left.repeated(2)), inner, 3, 8, {0, 0, 0, 1, 1, 1})));
  const Named call{{"x", x}, {"kroneckerP1", left}, {"kroneckerP2", right}, {"clipRatio", 1.0}};
  const auto expect = [&](const Op& op, const Named& changes, double limit) {
    const MxTensor want = MxTensor::of(y, {2, 24}, kE2M1, {{2, 24}, 1}, limit);
    expectCodes(op, call.with(changes), {{"out", want.codes}, {"quantScale", want.scales}});
  };
  for (const Op& op : {OP(FlatQuant), OP(FlatQuantV2)}) {
    expectIntegers(op, call.with("clipRatio", 0.75), "out", "quantScale", {y, ACL_INT4, {2, 1}, {24, 24}, 5.25},
                   x.shape);
    expect(op, {}, 0);
  }
  expect(OP(FlatQuantV2), {{"dstTypeMax", 12.0}}, 12);
}

}  // namespace
}  // namespace foothill::test
