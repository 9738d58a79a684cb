
#include <bit>
#include <cmath>

#include "tests/support/byte_formats.h"
#include "tests/support/harness.h"

namespace foothill::test {
namespace {

// Fills a whole cache with the updates, in rows as long as scales. Empty zero points stand for none.
void expectCodes(const std::string& why, const Quantizer& quantizer, const HostTensor& updates,
                 const HostTensor& scales, const HostTensor& zeroPoints, const HostTensor& expected) {
  const auto channels = static_cast<int64_t>(scales.size());
  const Shape shape{1, static_cast<int64_t>(updates.size()) / channels, channels};
  expectResultIn(kDense, OP(InplaceQuantScatterV2),
                 {blank(quantizer.dtype, shape), i32({0}), updates.reshaped(shape), scales,
                  zeroPoints.bytes.empty() ? Arg(nullptr) : Arg(zeroPoints), 1, 2, 1, quantizer.roundMode},
                 expected.reshaped(shape), why);
}

TEST(Quantizer, Edges) {
  const struct {
    const char* why;
    const char* roundMode;
    std::vector<Number> values;
    HostTensor codes;
  } rows[] = {
      {"ties go to even", "rint", {0.5, 1.5, 2.5, -0.5, -2.5, 126.5}, i8({0, 2, 2, 0, -2, 126})},
      {"saturation", "rint", {127.5, -129, 1e30, kInf, -kInf, kNaN}, i8({127, -128, 127, 127, -128, 0})},
      {"ties go to even", "rint", {1, 1.0625, 1.1875, 432}, e4m3({0x38, 0x38, 0x3A, 0x7E})},
      {"saturation", "rint", {448, 480, 1000, -kInf, kNaN, -kNaN}, e4m3({0x7E, 0x7E, 0x7E, 0xFE, 0, 0})},
      {"subnormals and zeros", "rint", {0x1p-9, 0x1p-10, 0x3p-10, -0.0, -1e-9}, e4m3({1, 0, 2, 0x80, 0x80})},
      {"ties go to even", "rint", {1, 1.125, 1.375}, e5m2({0x3C, 0x3C, 0x3E})},
      {"saturation", "rint", {57344, 61440, 1e6, -kInf, kNaN}, e5m2({0x7B, 0x7B, 0x7B, 0xFB, 0})},
      {"subnormals and zeros", "rint", {0x1p-16, 0x1p-17, 0x3p-17, -0.0, -1e-9}, e5m2({1, 0, 2, 0x80, 0x80})},
      {"ties go away from zero", "round", {1, 1.0625, -1.0625, 16, 18}, hif8({0x08, 0x09, 0x89, 0x40, 0x41})},
      {"saturation", "round", {32768, 40960, 1e6, -kInf, kNaN}, hif8({0x6E, 0x6E, 0x6E, 0xEE, 0})},
      {"there is one zero", "round", {0x1p-22, -0x1p-23, -0x1p-24, -0.0}, hif8({0x01, 0x81, 0, 0})},
      {"exact values far from 1 move up", "hybrid", {16, 0.03125, 8, 0.125}, hif8({0x41, 0x55, 0x28, 0x38})},
      {"saturation", "hybrid", {32768, -kInf, kNaN, -0.0}, hif8({0x6E, 0xEE, 0, 0})},
  };
  for (const auto& row : rows) {
    const HostTensor values = bf16(row.values).repeated(23);
    const HostTensor ones = full(kBF16, values.shape, 1);
    expectCodes(row.why, {row.codes.dtype, row.roundMode}, values, ones, {}, row.codes.repeated(23));
  }
}

TEST(Quantizer, DividesAndThenAdds) {
  const struct {
    const char* why;
    HostTensor updates;
    HostTensor scales;
    HostTensor zeroPoints;
    HostTensor codes;
  } rows[] = {
      // With the reciprocal of 14, the quotient of 6.5 would be 6.5000005.
      {"a true division", f16({91}), f32({14}), {}, i8({6})},
      {"a zero scale", f16({1, -1, 0}), f32({0, 0, 0}), {}, i8({127, -128, 0})},
      {"a subnormal scale", bf16({0x1p-126}), bf16({0x1p-130}), {}, i8({16})},
      {"the zero point goes in before rounding", f16({0.5, 1.5}), f32({1, 1}), i32({1, 1}), i8({2, 2})},
      {"and before saturation", f16({200}), f32({1}), i32({-100}), i8({100})},
      {"for floats too", bf16({1}), bf16({2}), bf16({1.5}), e4m3({0x40})},
      {"an I32 zero point is rounded to F32", f16({-1}), f32({0x1p-24}), i32({16777219}), i8({4})},
      {"adding a zero point of 0 clears the sign of -0", f16({-0.0}), f32({1}), i32({0}), e5m2({0})},
  };
  for (const auto& row : rows) {
    expectCodes(row.why, {row.codes.dtype, "rint"}, row.updates.repeated(70), row.scales.repeated(70),
                row.zeroPoints.repeated(70), row.codes.repeated(70));
  }
}

TEST(Quantizer, Every16BitValue) {
  for (const aclDataType dtype : {kF16, kBF16}) {
    const HostTensor values = every16BitValue(dtype);
    const HostTensor ones = full(dtype == kF16 ? kF32 : kBF16, {256}, 1);
    // These fill the low bits of the quotient, which hybrid rounding reads.
    HostTensor scales = ones;
    for (size_t i = 0; i < scales.size(); ++i) scales.set(i, (i % 3 == 0 ? -0.037 : 0.71) * static_cast<double>(i + 1));
    const HostTensor zeroPoints = tensorOf(dtype == kF16 ? kI32 : kBF16, {0, 3, 0, -20}).repeated(64);
    for (const Quantizer& quantizer : kQuantizers) {
      expectCodes("as they are", quantizer, values, ones, {}, modelQuantize(quantizer, values, ones, {}));
      expectCodes("scaled and shifted", quantizer, values, scales, zeroPoints,
                  modelQuantize(quantizer, values, scales, zeroPoints));
    }
  }
}

// An F16 and an F32 whose quotient is exactly `value`: the only way to hand the quantiser all 24 bits.
std::pair<float, float> quotientFor(float value) {
  for (uint16_t bits = 1; bits < 0x7C00; ++bits) {
    const float update = fromF16Bits(bits);
    const float scale = update / value;
    if (std::isnan(value) || std::bit_cast<uint32_t>(update / scale) == std::bit_cast<uint32_t>(value)) {
      return {update, scale};
    }
  }
  failTest("No quotient gives " + std::to_string(value));
}

TEST(Quantizer, HiFloat8MatchesTheVendorsTable) {
  std::vector<Number> updates, scales, round, hybrid;
  for (const HiFloat8Rounding& row : hiFloat8Roundings()) {
    const auto [update, scale] = quotientFor(row.value);
    updates.emplace_back(update);
    scales.emplace_back(scale);
    round.emplace_back(row.round);
    hybrid.emplace_back(row.hybrid);
  }
  ASSERT_EQ(updates.size(), 574U);
  expectCodes("", {kHiF8, "round"}, f16(updates), f32(scales), {}, hif8(round));
  expectCodes("", {kHiF8, "hybrid"}, f16(updates), f32(scales), {}, hif8(hybrid));
}

}  // namespace
}  // namespace foothill::test
