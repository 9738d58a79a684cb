
#include <cmath>

#include "tests/support/harness.h"
#include "tests/support/model.h"

namespace foothill::test {
namespace {

ResultRow mulsRow(const char* why, const HostTensor& self, const HostScalar& other, const HostTensor& want) {
  return {why, OP(Muls), {self, other, blank(want.dtype, want.shape)}, want};
}

TEST(Muls, KeepsAFloatingScalarInF32For16BitTensors) {
  expectElementwiseResults({
      mulsRow("the scalar is not rounded to F16", f16({3}), 0.1, f16({0.300048828125})),
      mulsRow("the product is, even for an F32 out", f16({3}), 0.1F, f32({0.300048828125})),
      mulsRow("a scalar beyond F16", f16({0x1p-10, 1}), 1048576.0, f16({1024, kInf})),
      mulsRow("BF16", bf16({3}), 257.0F, f32({772})),
      {"in place", OP(InplaceMuls), {f16({3}), 0.1}, f16({0.300048828125})},
  });
}

TEST(Muls, RoundsTheProductOnlyIfAnIntegerScalarFits16Bits) {
  expectElementwiseResults({
      mulsRow("683 is an F16", f16({3}), 683, f32({2048})),
      mulsRow("2049 is not", f16({3}), int64_t{2049}, f32({6147})),
      mulsRow("nor is 70000", f16({0.5, 2}), 70000, f32({35000, 140000})),
      mulsRow("into F16 the two agree", f16({3}), 2049, f16({6148})),
      mulsRow("37 is a BF16", bf16({7}), 37, f32({260})),
      mulsRow("257 is not", bf16({3}), 257, f32({771})),
      mulsRow("BOOL", f16({1.5, -2}), true, f32({1.5, -2})),
  });
}

TEST(Muls, ConvertsTheScalarToTheCommonDType) {
  expectElementwiseResults({
      mulsRow("300 acts as 44", i8({1, 3}), 300, i32({44, -124})),
      mulsRow("-1 acts as 255", u8({1, 2}), -1, i32({255, 254})),
      mulsRow("I64 is exact", i64({(int64_t{1} << 53) + 1}), int64_t{3}, i64({(int64_t{3} << 53) + 3})),
      mulsRow("a floating scalar means F32", i32({16777217}), 1.0, f64({16777216})),
      mulsRow("even an F16 one", i32({2049}), HostScalar(kF16, 1), f32({2049})),
      mulsRow("BOOL takes an integer scalar's dtype", bools({1, 0, 7}), int16_t{300}, i32({300, 0, 300})),
      mulsRow("BOOL by BOOL", bools({2, 0}), true, bools({1, 0})),
      mulsRow("F32 rounds an F64 scalar", f32({1}), 0.1, f64({0.1F})),
      mulsRow("F64 does not", f64({1}), 0.1, f64({0.1})),
      mulsRow("a Wide scalar", i32({2}), uint64_t{21}, i32({42})),
      mulsRow("F16 by complex is C64", f16({3}), HostScalar(kC64, {2049, 1}), c64({{6147, 3}})),
      mulsRow("C64 rounds a C128 scalar", c64({{1, 0}}), HostScalar(kC128, {0.1, 0.2}), c128({{0.1F, 0.2F}})),
      mulsRow("complex by real", c128({{1, 2}}), 3, c128({{3, 6}})),
      {"no castability check", OP(InplaceMuls), {i64({3, -3}), 0.5}, i64({1, -1})},
      {"nor for a complex scalar", OP(InplaceMuls), {f32({2}), HostScalar(kC64, {3, 4})}, f32({6})},
  });
}

HostTensor modelledMuls(const HostTensor& self, const HostScalar& other, aclDataType common, aclDataType out) {
  const bool sixteenBits = common == kF16 || common == kBF16;
  const aclDataType computed = sixteenBits ? kF32 : common;
  const Number factor = model::convertScalar(other, computed);
  const bool rounded = sixteenBits && (isFloating(other.element.dtype) ||
                                       std::abs(model::convertScalar(other, common).re - factor.re) <= 0x1p-23L);
  HostTensor product = model::cast(self, computed);
  for (size_t i = 0; i < self.size(); ++i) product.set(i, model::product(computed, product.get(i), factor));
  return model::cast(rounded ? model::cast(product, common) : product, out);
}

TEST(Muls, FollowsTheScalarPromotionTable) {
  for (const aclDataType dtype : kCore12) {
    for (const aclDataType scalarDType : kNumeric) {
      const HostTensor& self = model::edgeValues(dtype);
      const aclDataType common = model::promoteWithScalar(dtype, scalarDType);
      for (const double value : {3.3, -2049.0}) {
        const HostScalar other(scalarDType, model::cast(value, kF64, scalarDType));
        const aclDataType out = isInteger(common) ? kI64 : kC128;
        const Args args{self, other, blank(out, self.shape)};
        if (common == model::kNone) {
          expectRefusal(OP(Muls), args, kInvalid, {"self", "other", vendorNameOf(dtype), vendorNameOf(scalarDType)});
        } else {
          expectResultIn(kDense, OP(Muls), args, modelledMuls(self, other, common, out));
          expectResultIn(kDense, OP(InplaceMuls), {self, other}, modelledMuls(self, other, common, dtype));
        }
      }
    }
  }
}

TEST(Muls, RefusesWithAReason) {
  const HostTensor pair = f32({1, 2});
  const HostTensor rank9 = blank(kF32, Shape(9, 1));
  expectRefusals({
      {"", OP(Muls), {nullptr, 2, pair}, kNull, {"self"}},
      {"null before dtype", OP(Muls), {u16({1, 2}), nullptr, pair}, kNull, {"other"}},
      {"", OP(Muls), {pair, 2, nullptr}, kNull, {"out"}},
      {"", OP(InplaceMuls), {nullptr, 2}, kNull, {"selfRef"}},
      {"", OP(InplaceMuls), {pair, nullptr}, kNull, {"other"}},
      {"", OP(Muls), {u16({1, 2}), 2, pair}, kInvalid, {"self", "UINT16"}},
      {"dtype before shape", OP(Muls), {pair, 2, u32({1})}, kInvalid, {"out", "UINT32"}},
      {"dtype before empty", OP(InplaceMuls), {blank(kU64, {0}), 2}, kInvalid, {"selfRef", "UINT64"}},
      {"", OP(Muls), {pair, HostScalar(kE4M3, 0x38), pair}, kInvalid, {"other", "FLOAT8_E4M3FN"}},
      {"", OP(Muls), {pair, HostScalar(kHiF8, 0x08), pair}, kInvalid, {"other", "HIFLOAT8"}},
      {"no broadcast", OP(Muls), {f32({1}), 2, pair}, kInvalid, {"out", "[2]", "[1]"}},
      {"[] is not [1]", OP(Muls), {f32({1}, {}), 2, f32({1})}, kInvalid, {"out", "[]", "[1]"}},
      {"shape before empty", OP(Muls), {blank(kF32, {0, 2}), 2, blank(kF32, {0})}, kInvalid, {"out", "[0, 2]"}},
      {"", OP(Muls), {rank9, 2, rank9}, kInvalid, {"9", "8"}},
      {"", OP(InplaceMuls), {rank9, 2}, kInvalid, {"selfRef", "9", "8"}},
  });
}

}  // namespace
}  // namespace foothill::test
