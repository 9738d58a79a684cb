#include "tests/support/harness.h"
#include "tests/support/named.h"
#include "tests/support/reals.h"

namespace foothill::test {
namespace {

constexpr Tolerance kNearScale = within(0, 1e-5);

double siluTimes(double gate, double linear) { return gate / (1 + std::exp(-gate)) * linear; }

// With a limit of 1.5, an alpha of 1.7 and a bias of 0.5.
double clippedTimes(double gate, double linear) {
  return siluTimes(1.7 * std::min(gate, 1.5), std::clamp(linear, -1.5, 1.5) + 0.5) / 1.7;
}

// Rows of 2 * half values. Pair j of each lies at step * j + gateAt and at step * j + linearAt.
Reals gatedRows(const Reals& x, int64_t half, int64_t gateAt, int64_t linearAt, int64_t step = 1,
                double (*combine)(double, double) = siluTimes) {
  return realsFrom(std::ssize(x) / 2, [&](int64_t i) {
    const int64_t place = i / half * 2 * half + i % half * step;
    return combine(x[place + gateAt], x[place + linearAt]);
  });
}

// Four rows of 64: one in group 0, none in group 1, two in group 2, and one after them.
Reals byGroup(const Reals& y, const std::function<double(double, int64_t)>& withFactorAt) {
  return realsFrom(256, [&](int64_t i) { return i >= 192 ? 0 : withFactorAt(y[i], i < 64 ? i : 128 + i % 64); });
}

TEST(DequantSwigluQuant, GivesEachGroupItsScales) {
  const HostTensor x = seeded(1, kI32, {4, 128}, -100, 100);
  const HostTensor ofColumns = seeded(2, kF32, {3, 128}, 0.01, 0.03);
  const HostTensor ofRows = seeded(3, kF32, {4, 1}, 0.5, 2);
  const HostTensor scale = seeded(4, kF32, {3, 64}, 0.02, 0.1);
  const HostTensor offset = f32({1, 2, 3});
  const Reals real = realsFrom(512, [&](int64_t i) {
    return realAt(x, i) * realAt(ofColumns, i < 128 ? i : 256 + i % 128) * realAt(ofRows, i / 128);
  });
  const Named call{{"x", x},
                   {"weightScale", ofColumns},
                   {"activationScale", ofRows},
                   {"quantScale", scale},
                   {"groupIndex", i64({1, 0, 2})},
                   {"quantMode", "dynamic"}};
  const auto giving = [&](const Reals& y) {
    const RowCodes found(byGroup(y, [&](double value, int64_t at) { return value * realAt(scale, at); }), {4, 64});
    return call.with({{"yOut", found.codes}, {"scaleOut", found.scales}})
        .withIfAny({{"dstType", kI8}, {"activateDim", -1}, {"clampLimit", 1.5}, {"gluAlpha", 1.7}, {"gluBias", 0.5}});
  };
  const Reals right = gatedRows(real, 64, 64, 0);
  const Reals fixed =
      byGroup(right, [&](double value, int64_t at) { return value / realAt(scale, at) + realAt(offset, at / 64); });
  for (const Op& op : {OP(DequantSwigluQuant), OP(DequantSwigluQuantV2)}) {
    expectRow(op, giving(right), kNearScale);
    expectRow(op, giving(gatedRows(real, 64, 0, 64)).with("activateLeft", true), kNearScale);
    expectRow(op, giving(right).with({{"quantMode", "static"},
                                      {"quantOffset", offset},
                                      {"yOut", rounded(kI8, {4, 64}, fixed)},
                                      {"scaleOut", full(kF32, {4}, 0)}}));
    expectRefusal(op, giving(right).with("quantOffset", offset), {"quantOffset"});
    expectRefusal(op, giving(right).with("groupIndex", i64({2, 2})), {"weightScale"});
  }
  const Op& op = OP(DequantSwigluQuantV2);
  expectRow(op, giving(gatedRows(real, 64, 0, 1, 2, clippedTimes)).with("swigluMode", 1), kNearScale);
  expectRow(op, giving(gatedRows(real, 64, 64, 0, 1, clippedTimes)).with("swigluMode", 2), kNearScale);
  expectFault(op, giving(right).with("groupIndex", i64({1, 2, 2})).of(op), {"5"});
}

// silu(32) is 32 in F32.
TEST(DequantSwigluQuant, ObeysBiasesAxesAndRoundings) {
  const Named call = Named{
      {"x", i32({3, -7, 60, 60}, {1, 4})},
      {"weightScale", full(kF32, {4}, 0.5)},
      {"quantScale", f32({64})},
      {"scaleOut",
       f32({0})}}.withIfAny({{"dstType", kI8}, {"activateDim", -1}});
  const Named early = call.with("bias", i32({2, 0, 4, 4}));
  for (const Op& op : {OP(DequantSwigluQuant), OP(DequantSwigluQuantV2)}) {
    expectRow(op, early.with("yOut", i8({1, -2}, {1, 2})), {}, "1.25 and -1.75");
    expectRow(op, call.with({{"bias", f32({4, 0, 2, 2})}, {"yOut", i8({3, -2}, {1, 2})}}), {}, "2.75 and -1.75");
    expectRow(op, early.with({{"x", bf16({4, -8, 64, 64}, {1, 4})}, {"bias", nullptr}, {"yOut", i8({1, -2}, {1, 2})}}));
  }
  const Op& op = OP(DequantSwigluQuantV2);
  expectRow(op, early.with({{"roundMode", "floor"}, {"yOut", i8({1, -2}, {1, 2})}}));
  expectRow(op, early.with({{"roundMode", "ceil"}, {"yOut", i8({2, -1}, {1, 2})}}));
  expectRow(op, early.with({{"roundMode", "trunc"}, {"yOut", i8({1, -1}, {1, 2})}}));
  expectRow(op, early.with({{"dstType", kE4M3}, {"yOut", e4m3({0x3A, 0xBE}, {1, 2})}}));
  for (const aclDataType codes : {kE5M2, kHiF8}) {
    expectAccepted(op, early.with({{"dstType", codes}, {"yOut", blank(codes, {1, 2})}}));
  }
  expectRow(op, call.with({{"x", i32({4, -8, 64, 64}, {2, 2})},
                           {"weightScale", f32({0.5})},
                           {"activateDim", 0},
                           {"yOut", i8({1, -2}, {1, 2})}}));
}

TEST(SwiGluQuant, GivesTheFactorsThatMadeTheCodes) {
  const HostTensor x = seeded(1, kF16, {4, 128});
  const HostTensor scale = seeded(2, kF32, {3, 64}, 10, 40);
  const HostTensor offset = seeded(3, kF32, {3, 64});
  const Reals gated = gatedRows(realsOf(x), 64, 0, 64);
  const RowCodes found(byGroup(gated, [&](double y, int64_t at) { return y * realAt(scale, at); }), {4, 64});
  const Reals fixed = byGroup(gated, [&](double y, int64_t at) { return y * realAt(scale, at) + realAt(offset, at); });
  const HostTensor factors = rounded(kF32, {4}, [&](int64_t i) { return i < 3 ? 1 / realAt(found.scales, i) : 0; });
  const Named call = Named{
      {"x", x},
      {"smoothScales", scale},
      {"groupIndex", i32({1, 1, 3})},
      {"activateLeft", true},
      {"quantMode", "dynamic"},
      {"yOut", found.codes},
      {"scaleOut",
       factors}}.withIfAny({{"dstType", kI8}});
  for (const Op& op : {OP(SwiGluQuant), OP(SwiGluQuantV2)}) {
    expectRow(op, call, kNearScale);
    expectRow(op, call.with({{"quantMode", "static"},
                             {"offsets", offset},
                             {"yOut", rounded(kI8, {4, 64}, fixed)},
                             {"scaleOut", full(kF32, {4}, 0)}}));
  }
  expectRow(OP(SwiGluQuantV2), call.with({{"groupIndex", i32({1, 0, 2})}, {"groupListType", 1}}), kNearScale);
  expectRow(OP(SwiGluQuantV2),
            Named{{"x", f32({-2, 7, 32, 32}, {1, 4})},
                  {"quantMode", "dynamic"},
                  {"dstType", ACL_INT4},
                  {"yOut", i8({0x7E}, {1, 1})},
                  {"scaleOut", f32({1.0 / 32})}},
            kNearScale, "two codes in a byte");
}

TEST(ClippedSwiglu, SplitsTheAxesFromDimOn) {
  const Op& op = OP(ClippedSwiglu);
  const HostTensor x = seeded(1, kF32, {3, 2, 4}, -3, 3);
  const auto want = [&](const Shape& shape, int64_t half, bool interleaved) {
    return rounded(kF32, shape,
                   gatedRows(realsOf(x), half, 0, interleaved ? 1 : half, interleaved ? 2 : 1, clippedTimes));
  };
  for (const bool interleaved : {false, true}) {
    expectRow(op, {x, nullptr, -1, 1.7, 1.5, 0.5, interleaved, want({3, 2, 2}, 2, interleaved)}, within(1e-6));
    HostTensor twoRows = want({3, 1, 4}, 4, interleaved);
    for (size_t i = 8; i < 12; ++i) twoRows.set(i, 0);
    expectRow(op, {x, i64({1, 1}), 1, 1.7, 1.5, 0.5, interleaved, twoRows}, within(1e-6));
  }
  expectRefusal(op, {x, nullptr, 0, 1.7, 1.5, 0.5, false, x}, kInvalid, {"even"});
}

TEST(GeluQuant, ScalesEitherForm) {
  const Shape shape{3, 16};
  const HostTensor x = seeded(1, kF32, shape, -3, 3);
  const HostTensor scale = seeded(2, kF32, {16}, 20, 4000);
  for (const bool exact : {true, false}) {
    const Reals y = realsFrom(48, [&](int64_t i) {
      const double v = realAt(x, i);
      const double odd = exact ? std::erf(v * M_SQRT1_2) : std::tanh(std::sqrt(M_2_PI) * (v + 0.044715 * v * v * v));
      return v * (1 + odd) / 2 * realAt(scale, i);
    });
    const char* form = exact ? "none" : "tanh";
    const RowCodes found(y, shape);
    expectRow(OP(GeluQuant), {x, scale, nullptr, form, "dynamic", "rint", kI8, found.codes, found.scales}, kNearScale);
    expectRow(OP(GeluQuant), {x, scale, f32({9}), form, "static", "rint", kI8,
                              rounded(kI8, shape, [&](int64_t i) { return y[i] + 9; }), nullptr});
  }
  for (const aclDataType codes : {kE4M3, kE5M2, kHiF8}) {
    expectAccepted(OP(GeluQuant), {x, scale, nullptr, "none", "static", codes == kHiF8 ? "round" : "rint", codes,
                                   blank(codes, shape), nullptr});
  }
}

TEST(DequantBias, AddsAnIntegerBiasFirst) {
  const HostTensor x = i32({1, 2, 3, 4}, {2, 2});
  const HostTensor columns = f32({0.5, 2});
  const HostTensor rows = f32({1, 10});
  expectRow(OP(DequantBias), {x, columns, nullptr, nullptr, kBF16, bf16({0.5, 4, 1.5, 8}, {2, 2})});
  expectRow(OP(DequantBias), {x, columns, rows, f32({1, -1}), kF16, f16({1.5, 3, 16, 79}, {2, 2})});
  expectRow(OP(DequantBias), {x, columns, rows, i32({1, -1}), kF16, f16({1, 2, 20, 60}, {2, 2})});
  expectRefusal(OP(DequantBias), {x, columns, rows, nullptr, kBF16, blank(kF16, {2, 2})}, kInvalid, {"outputDtype"});
}

}  // namespace
}  // namespace foothill::test
