#include "tests/support/harness.h"
#include "tests/support/small_floats.h"

namespace foothill::test {
namespace {

// The magnitudes differ from row to row and from block to block.
HostTensor uneven(const Shape& shape, aclDataType dtype = kBF16) {
  const HostTensor x = seeded(7, kF32, shape, -1.9, 1.9);
  return rounded(dtype, shape, [&](int64_t i) { return std::ldexp(realAt(x, i), static_cast<int>(i / 29 % 5) - 3); });
}

void expectMx(const Op& op, const Named& call, const MxTensor& want, const char* y = "y", const char* s = "mxscale") {
  expectCodes(op, call.with("dstType", want.codes.dtype), {{y, want.codes}, {s, want.scales}});
}

void expectBothWays(const Op& op, const Named& call, const Reals& x, const Shape& shape, aclDataType dtype,
                    const Shape& ends = {}) {
  const MxTensor across = MxTensor::of(x, shape, dtype, {shape, 1}, largestOf(dtype));
  const MxTensor down = MxTensor::of(x, shape, dtype, {shape, 0, ends}, largestOf(dtype));
  expectCodes(
      op, call.with({{"dstType", dtype}, {"scaleAlg", 1}}),
      {{"y1Out", across.codes}, {"mxscale1Out", across.scales}, {"y2Out", down.codes}, {"mxscale2Out", down.scales}});
}

TEST(DynamicMxQuant, EachFormatAlongEachAxis) {
  const Shape shape{2, 70, 2};
  const HostTensor x = uneven(shape);
  const Named call{{"x", x}, {"axis", 1}, {"blocksize", 32}};
  for (const aclDataType dtype : kMxDTypes) {
    const MxTensor plain = MxTensor::of(realsOf(x), shape, dtype, {shape, 1});
    for (const Op& op : {OP(DynamicMxQuant), OP(DynamicMxQuantV2), OP(DynamicMxQuantV3)}) expectMx(op, call, plain);
    expectMx(OP(DynamicMxQuant),
             call.with({{"x", x.reshaped({2, 140})}, {"axis", -1}, {"blocksize", 64}, {"scaleAlg", 1}}),
             MxTensor::of(realsOf(x), {2, 140}, dtype, {{2, 140}, 1, {}, 64}, largestOf(dtype)));
    const aclDataType result = dtype == kE4M3 ? kBF16 : dtype == kE5M2 ? kF32 : kF16;
    expectRow(OP(AntiMxQuant), {given(plain.codes), plain.scales, -2, result, rounded(result, shape, plain.values())});
  }
  expectMx(OP(DynamicMxQuantV2), call.with({{"scaleAlg", 2}, {"dstTypeMax", 7.0}}),
           MxTensor::of(realsOf(x), shape, kE2M1, {shape, 1}, 7));
  expectMx(OP(DynamicMxQuantV3), call.with("maxLowBound", 2.0),
           MxTensor::of(realsOf(x), shape, kE4M3, {shape, 1}, 0, 2));
  const Named bytes =
      call.with({{"dstType", kE4M3}, {"y", blank(kE4M3, shape)}, {"mxscale", blank(kE8M0, {2, 2, 2, 2})}});
  expectRefusal(OP(DynamicMxQuantV2), bytes.with("dstTypeMax", 7.0), {"dstTypeMax"});
  expectRefusal(OP(DynamicMxQuantV2), bytes.with("roundMode", "floor"), {"roundMode"});
  expectRefusal(OP(DynamicMxQuantV2), bytes.with("mxscale", blank(kE8M0, {2, 3, 2})), {"mxscale"});
  expectRefusal(OP(AntiMxQuant), {blank(kE4M3, {70}), blank(kE8M0, {1, 2}), 0, kF32, blank(kF32, {70})}, kInvalid,
                {"mxscale", "[2, 2]"});
}

TEST(DynamicMxQuant, RoundsFourBitsThreeWays) {
  const auto expect = [](aclDataType dtype, const HostTensor& x, const char* mode, const Reals& values) {
    expectMx(OP(DynamicMxQuant), {{"x", x}, {"blocksize", 32}, {"roundMode", mode}},
             {codesFor(dtype, x.shape, values), tensorOf(kE8M0, {127, 0}, {1, 2})});
  };
  const HostTensor x = f16({7.5, 5, 2.5, 0.25, -0.25, -1.25, -0.125, -7});
  expect(kE2M1, x, "rint", {6, 4, 2, 0, -0.0, -1, -0.0, -6});
  expect(kE2M1, x, "round", {6, 6, 3, 0.5, -0.5, -1.5, -0.0, -6});
  expect(kE2M1, x, "floor", {6, 4, 2, 0, -0.5, -1.5, -0.5, -6});
  expect(kE1M2, f16({1.125, -0.625}), "round", {1.25, -0.75});
  expect(kE1M2, f16({1.125, -0.0625}), "floor", {1, -0.25});
}

TEST(DynamicMxQuant, AtTheEdges) {
  const Named call{{"x", f32({0, 0, kInf, 1, kNaN, 1, 0x1p-125, 0}, {4, 2})}, {"axis", 1}, {"blocksize", 32}};
  for (const int algorithm : {0, 1}) {
    expectMx(OP(DynamicMxQuant), call.with("scaleAlg", algorithm),
             {e4m3({0, 0, 0, 0, 0, 0, algorithm == 0 ? 0x48 : 0x40, 0}, {4, 2}),
              tensorOf(kE8M0, {0, 0, 255, 0, 255, 0, algorithm, 0}, {4, 1, 2})});
  }
  expectMx(OP(DynamicMxQuant), call.with("x", blank(kF16, {3, 0})), {blank(kE4M3, {3, 0}), blank(kE8M0, {3, 0, 2})});
  expectRow(OP(AntiMxQuant), {e4m3({0x38, 0x38}, {2, 1}), tensorOf(kE8M0, {0, 9, 255, 9}, {2, 1, 2}), 1, kF32,
                              f32({0x1p-127, kNaN}, {2, 1})});
}

TEST(DynamicMxQuant, InGroupsAndBothWays) {
  const Shape shape{104, 2};
  const HostTensor x = uneven(shape, kF16);
  const Named grouped{{"x", x}, {"groupIndex", i32({3, 3, 70, 103})}, {"blocksize", 32}};
  const HostTensor square = uneven({34, 34});
  for (const aclDataType dtype : kMxDTypes) {
    for (const Op& op : {OP(GroupedDynamicMxQuant), OP(GroupedDynamicMxQuantV2)}) {
      expectMx(op, grouped, MxTensor::of(realsOf(x), shape, dtype, {shape, 0, {3, 3, 70, 103}}));
    }
    for (const Op& op : {OP(DynamicMxQuantWithDualAxis), OP(DynamicMxQuantWithDualAxisV2)}) {
      expectBothWays(op, {{"x", x}}, realsOf(x), shape, dtype);
    }

    MxPlaces tiles(square.shape, 1);
    tiles.shape = {2, 2};
    for (int64_t i = 0; i < std::ssize(tiles.places); ++i) tiles.places[i] = i / 34 / 32 * 2 + i % 34 / 32;
    const MxTensor want = MxTensor::of(realsOf(square), square.shape, dtype, tiles);
    const HostTensor ofRows =
        rounded(kE8M0, {34, 1, 2}, [&](int64_t i) { return realAt(want.scales, i / 64 * 2 + i % 2); });
    const HostTensor ofColumns =
        rounded(kE8M0, {1, 34, 2}, [&](int64_t i) { return realAt(want.scales, i % 2 * 2 + i / 64); });
    expectCodes(OP(DynamicBlockMxQuant), {{"x", square}, {"dstType", dtype}},
                {{"yOut", want.codes}, {"mxscale1Out", ofRows}, {"mxscale2Out", ofColumns}});
  }
  const Op& op = OP(GroupedDynamicMxQuant);
  expectFault(op, grouped
                      .with({{"groupIndex", i32({3, 105})},
                             {"dstType", kE4M3},
                             {"y", blank(kE4M3, shape)},
                             {"mxscale", blank(kE8M0, {3, 2, 2})}})
                      .of(op));
}

TEST(DynamicDualLevelMxQuant, ScalesTwice) {
  const Shape shape{2, 520};
  HostTensor x = uneven(shape);
  for (size_t i = 1032; i < 1040; ++i) x.set(i, 0);
  const auto blockOf = [](int64_t i) { return i / 520 * 2 + i % 520 / 512; };
  Reals peaks(4);
  for (int64_t i = 0; i < 1040; ++i) peaks[blockOf(i)] = std::max(peaks[blockOf(i)], std::abs(realAt(x, i)));
  const HostTensor coarse = rounded(kF32, {2, 2}, [&](int64_t i) { return peaks[i] / 6; });
  const HostTensor scaled =
      rounded(kBF16, shape, [&](int64_t i) { return i >= 1032 ? 0 : realAt(x, i) / realAt(coarse, blockOf(i)); });
  const MxTensor want = MxTensor::of(realsOf(scaled), shape, kE2M1, {shape, 1});
  expectCodes(OP(DynamicDualLevelMxQuant), {{"x", x}, {"level0BlockSize", 512}, {"level1BlockSize", 32}},
              {{"yOut", want.codes}, {"level0ScaleOut", coarse}, {"level1ScaleOut", want.scales}});
}

TEST(RmsNormDynamicMxQuant, AloneAndOfASum) {
  const Shape shape{2, 40};
  const HostTensor x = eighths(kBF16, shape, 1);
  const HostTensor other = eighths(kBF16, shape, 2);
  const HostTensor gamma = seeded(3, kF32, {40});
  const HostTensor beta = seeded(4, kF32, {40});
  const Reals total = realsFrom(80, [&](int64_t i) { return realAt(x, i) + realAt(other, i); });
  for (const aclDataType dtype : kMxDTypes) {
    const auto expect = [&](const Op& op, const Named& call, const Reals& input) {
      const Reals y = rmsNormalised(input, gamma, 0.01);
      const MxTensor want =
          MxTensor::of(realsFrom(80, [&](int64_t i) { return y[i] + realAt(beta, i); }), shape, dtype, {shape, 1});
      const Named rest{{"gamma", gamma},     {"beta", beta},
                       {"epsilon", 0.01},    {"dstType", dtype},
                       {"outputRstd", true}, {"rstdOut", rounded(kF32, {2, 1}, reciprocalRms(input, 40, 0.01))}};
      expectCodes(op, call.with(rest), {{"yOut", want.codes}, {"mxscaleOut", want.scales}}, within(0, 1e-6));
    };
    expect(OP(RmsNormDynamicMxQuant), {{"x", x}}, realsOf(x));
    expect(OP(AddRmsNormDynamicMxQuant), {{"x1", x}, {"x2", other}, {"xOut", rounded(kBF16, shape, total)}}, total);
  }
}

TEST(SwigluMxQuant, AlongEitherAxis) {
  const Shape shape{5, 34};
  const HostTensor x = seeded(5, kF16, {5, 68});
  const Named call{{"x", x}, {"activateDim", -1}, {"axis", -1}};
  const auto expect = [&](const Named& changes, const Reals& y, aclDataType dtype, const MxPlaces& at) {
    expectMx(OP(SwigluMxQuant), call.with(changes), MxTensor::of(y, shape, dtype, at), "yOut", "mxscaleOut");
  };
  Reals y = gatedHalves(realsOf(x), 34, false);
  for (const aclDataType dtype : kMxDTypes) expect({}, y, dtype, {shape, 1});
  expect({{"activateLeft", true}, {"axis", 0}, {"groupIndex", i64({1, 4})}, {"groupMode", 1}},
         gatedHalves(realsOf(x), 34), kE4M3, {shape, 0, {1, 4}});
  std::fill(y.begin() + 102, y.end(), 0);
  expect({{"groupIndex", i32({1, 2})}}, y, kE4M3, {shape, 1});
  const Reals clipped = realsFrom(170, [&](int64_t i) {
    const double gate = std::min(realAt(x, 2 * i), 1.5);
    return gate / (1 + std::exp(-1.7 * gate)) * (std::clamp(realAt(x, 2 * i + 1), -1.5, 1.5) + 0.5);
  });
  expect({{"swigluMode", 1}, {"clampLimit", 1.5}, {"gluAlpha", 1.7}, {"gluBias", 0.5}}, clipped, kE4M3, {shape, 1});
}

TEST(SwigluMxQuant, BothWaysForwardAndBackward) {
  const HostTensor x = seeded(6, kBF16, {4, 12});
  const HostTensor gradient = seeded(7, kBF16, {4, 6});
  for (const aclDataType dtype : kMxDTypes) {
    const bool left = dtype != kE5M2;
    const Shape ends = dtype == kE4M3 ? Shape{1, 3} : Shape{};
    Named call{{"x", x}, {"activateLeft", left}};
    if (!ends.empty()) call = call.with("groupIndex", i64({1, 3}));
    Reals y = gatedHalves(realsOf(x), 6, left);
    Reals slopes = realsFrom(48, [&](int64_t i) {
      const double own = realAt(x, i);
      const double partner = realAt(x, i % 12 < 6 ? i + 6 : i - 6);
      const double gate = 1 / (1 + std::exp(-own));
      const bool isGate = (i % 12 < 6) == left;
      return realAt(gradient, i / 12 * 6 + i % 6) *
             (isGate ? partner * gate * (1 + own * (1 - gate)) : partner / (1 + std::exp(-partner)));
    });
    if (!ends.empty()) {
      std::fill(y.begin() + 18, y.end(), 0);
      std::fill(slopes.begin() + 36, slopes.end(), 0);
    }
    expectBothWays(OP(SwigluMxQuantWithDualAxis), call, y, {4, 6}, dtype, ends);
    expectBothWays(OP(SwigluBackwardMxQuantWithDualAxis), call.with("yGrad", gradient), slopes, {4, 12}, dtype, ends);
  }
}

}  // namespace
}  // namespace foothill::test
