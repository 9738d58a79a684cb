// Cast's refusals, and the types that only it converts: 8-bit and 4-bit ones, and COMPLEX32.
#include <cmath>

#include "tests/conformance/pointwise/arithmetic/operators.h"
#include "tests/support/byte_formats.h"

namespace foothill::test::elementwise {
namespace {

Args casting(const HostTensor& self, aclDataType dtype) { return {self, dtype, blank(dtype, self.shape)}; }

TEST(Cast, Complex32) {
  const HostTensor pairs = longRow(kC32, {{1, -2}, {0.5, 2048}, {kInf, 0}});
  expectResults({
      {"rounds each part", OP(Cast), casting(longRow(kC64, {{1, -2}, {0.5, 2049}, {1e6, 1e-9}}), kC32), pairs},
      {"widens", OP(Cast), casting(pairs, kC64), longRow(kC64, {{1, -2}, {0.5, 2048}, {kInf, 0}})},
      {"drops the imaginary part", OP(Cast), casting(pairs, kF16), longRow(kF16, {1, 0.5, kInf})},
      {"adds one", OP(Cast), casting(f16({1, -3}), kC32), tensorOf(kC32, {{1, 0}, {-3, 0}})},
      {"to itself", OP(Cast), casting(pairs, kC32), pairs},
  });
}

TEST(Cast, EveryFloat8CodeWidensExactly) {
  for (const aclDataType from : kFloat8) {
    for (const aclDataType to : {kF16, kBF16, kF32}) {
      HostTensor values = blank(to, {256});
      for (size_t code = 0; code < 256; ++code) values.set(code, valueOfCode(from, static_cast<uint8_t>(code)));
      expectResultIn(kDense, OP(Cast), casting(counting(from, {256}), to), values);
    }
  }
}

// In range, the codes are those of the quantiser with a scale of 1.
TEST(Cast, Every16BitValueToFloat8) {
  const struct {
    Quantizer quantizer;
    // The least magnitude that overflows, and what it and NaN become.
    float overflow;
    uint8_t infinity;
    uint8_t nan;
  } formats[] = {{{kE4M3, "rint"}, std::nextafter(464.0F, 480.0F), 0x7F, 0x7F},
                 {{kE5M2, "rint"}, 61440, 0x7C, 0x7F},
                 {{kHiF8, "round"}, 40960, 0x6F, 0x80}};
  for (const aclDataType from : {kF16, kBF16}) {
    const HostTensor every = every16BitValue(from);
    for (const auto& format : formats) {
      HostTensor codes = modelQuantize(format.quantizer, every.reshaped({65536, 1}), f32({1}), f32({}));
      for (size_t index = 0; index < every.size(); ++index) {
        const auto value = static_cast<float>(every.get(index).re);
        if (std::isnan(value)) codes.bytes[index] = format.nan;
        if (std::fabs(value) >= format.overflow) codes.bytes[index] = format.infinity | (value < 0 ? 0x80 : 0);
      }
      expectResultIn(kDense, OP(Cast), casting(every, codes.dtype), codes.reshaped(every.shape));
    }
  }
}

TEST(Cast, F32ReachesFloat8InOneRounding) {
  const HostTensor nearTies = f32({1.0625, 1.0625 + 0x1p-23, 1.125, 1.125 + 0x1p-23, 1e30, kNaN});
  expectResults({
      {"ties to even", OP(Cast), casting(nearTies, kE4M3), e4m3({0x38, 0x39, 0x39, 0x39, 0x7F, 0x7F})},
      {"ties to even", OP(Cast), casting(nearTies, kE5M2), e5m2({0x3C, 0x3C, 0x3C, 0x3D, 0x7C, 0x7F})},
      {"ties away", OP(Cast), casting(nearTies, kHiF8), hif8({0x09, 0x09, 0x09, 0x09, 0x6F, 0x80})},
  });
}

// The 4-bit elements in a row of bytes.
DeviceTensor fieldsOf(const DeviceTensor& bytes, aclDataType dtype, const Shape& shape) {
  return bytes.view(arrange(shape, kDense), dtype);
}

void expectPacked(const HostTensor& self, aclDataType dtype, const HostTensor& expected) {
  for (const Layout layout : {kDense, kStrided, kReversed}) {
    const DeviceTensor bytes = upload(blank(kU8, expected.shape));
    Call(OP(Cast), {self, dtype, fieldsOf(bytes, dtype, self.shape)}, {layout}).run();
    expectEqual(bytes.download(), expected, testing::PrintToString(layout));
  }
}

TEST(Cast, Int4KeepsTheLowBits) {
  expectPacked(i32({1, 2, -8, 7, -1, 16, 9, 300}, {2, 4}), ACL_INT4, u8({0x21, 0x78, 0x0F, 0xC9}));
  expectPacked(i32({1, 2, 3, 4}, {2, 2}), ACL_INT4, u8({0x21, 0x43}));
}

TEST(Cast, EveryFloat4Code) {
  const HostTensor codes = u8({0x10, 0x32, 0x54, 0x76, 0x98, 0xBA, 0xDC, 0xFE}).repeated(9);
  for (const aclDataType dtype : {ACL_FLOAT4_E2M1, ACL_FLOAT4_E1M2}) {
    std::vector<Number> values{0, 0.25, 0.5, 0.75, 1, 1.25, 1.5, 1.75};
    if (dtype == ACL_FLOAT4_E2M1) values = {0, 0.5, 1, 1.5, 2, 3, 4, 6};
    for (size_t code = 0; code < 8; ++code) values.emplace_back(-values[code].re);
    const DeviceTensor packed = fieldsOf(upload(codes), dtype, {144});
    for (const aclDataType wide : {kF16, kBF16, kF32}) {
      const HostTensor row = tensorOf(wide, values).repeated(9);
      expectPacked(row, dtype, codes);
      expectResult(OP(Cast), {packed, wide, blank(wide, row.shape)}, row);
    }
    expectPacked(run(OP(Cast), {packed, kE4M3, blank(kE4M3, {144})}), dtype, codes);

    const DeviceTensor copy = upload(blank(kU8, codes.shape));
    Call(OP(Cast), {packed, dtype, fieldsOf(copy, dtype, {144})}).run();
    expectEqual(copy.download(), codes);
  }
}

TEST(Cast, Float4RoundsToEvenAndSaturates) {
  expectPacked(f32({0.25, 0.75, 1.25, 1.75, 2.5, 3.5, 5, 5.25, 7, -kInf, kNaN, -0.125}), ACL_FLOAT4_E2M1,
               u8({0x20, 0x42, 0x64, 0x76, 0xF7, 0x80}));
  expectPacked(f16({0.125, 0.375, 1.625, 1.875, -100, kNaN}), ACL_FLOAT4_E1M2, u8({0x20, 0x76, 0x0F}));
  // BF16 comes first, and turns the first of these into a tie.
  expectPacked(f32({2.5 + 0x1p-8, 2.5 + 0x1p-6}), ACL_FLOAT4_E2M1, u8({0x54}));
}

TEST(Zero, ClearsOnlyTheBytesOfAFloat4View) {
  const DeviceTensor bytes = upload(u8({0x11, 0x22, 0x33, 0x44}));
  Call(OP(InplaceZero), {bytes.view({{4}, {1}, 2}, ACL_FLOAT4_E2M1)}).run();
  expectEqual(bytes.download(), u8({0x11, 0, 0, 0x44}));
}

TEST(Cast, Refusals) {
  const auto to = [](aclDataType dtype) {
    return [=](auto t) { return Args{blank(t, {2}), dtype, Descriptor{dtype, {2}}}; };
  };
  const auto from = [](aclDataType dtype) {
    return [=](auto t) { return Args{Descriptor{dtype, {2}}, t, blank(t, {2})}; };
  };
  for (const aclDataType dtype : {kE4M3, kE5M2, kHiF8, ACL_FLOAT4_E2M1, ACL_FLOAT4_E1M2}) {
    expectOnly({kF16, kBF16, kF32}, OP(Cast), to(dtype));
    expectOnly({kF16, kBF16, kF32}, OP(Cast), from(dtype));
  }
  expectOnly({kF16, kC64}, OP(Cast), to(kC32));
  expectOnly({kF16, kC64}, OP(Cast), from(kC32));
  expectOnly({kI32}, OP(Cast), to(ACL_INT4));

  const HostTensor two = i32({1, 2});
  expectRefusals({
      {"out disagrees", OP(Cast), {two, kF16, blank(kF32, {2})}, kInvalid, {"out", "FLOAT16"}},
      {"no such dtype", OP(Cast), {two, 5, two}, kInvalid, {"dtype has dtype 5"}},
      {"between 8-bit floats", OP(Cast), casting(any(kE4M3), kE5M2), kInvalid, {"E4M3", "E5M2"}},
      {"from INT4", OP(Cast), from(ACL_INT4)(kI32), kInvalid, {"self", "INT4"}},
      {"half a byte",
       OP(Cast),
       {i32({1, 2, 3}), ACL_INT4, Descriptor{ACL_INT4, {3}}},
       kInvalid,
       {"out", "[3]", "even"}},
      {"rank 0", OP(Cast), {i32({1}, {}), ACL_INT4, Descriptor{ACL_INT4, {}}}, kInvalid, {"out", "even"}},
      {"strided", OP(Cast), {two, ACL_INT4, Descriptor{ACL_INT4, {2}, {2}}}, kInvalid, {"out", "contiguous"}},
      {"odd offset", OP(Cast), {two, ACL_INT4, Descriptor{ACL_INT4, {2}, {1}, 1}}, kInvalid, {"out", "offset 1"}},
  });
}

}  // namespace
}  // namespace foothill::test::elementwise
