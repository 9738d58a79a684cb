
#include "tests/support/harness.h"
#include "tests/support/model.h"

namespace foothill::test {
namespace {

ResultRow leRow(const char* why, const HostTensor& self, const HostScalar& other, const HostTensor& want) {
  return {why, OP(LeScalar), {self, other, blank(want.dtype, want.shape)}, want};
}

TEST(LeScalar, ComparesAtTheEdges) {
  constexpr int64_t kBig = int64_t{1} << 53;
  expectElementwiseResults({
      leRow("equal counts", f32({1, 2, 3}), 2.0F, bools({1, 1, 0})),
      leRow("NaN is unordered", f32({kNaN, -kInf, kInf}), kInf, bools({0, 1, 1})),
      leRow("on either side", f16({1, -kInf, kNaN}), kNaN, bools({0, 0, 0})),
      leRow("zeros are equal", bf16({0.0, -0.0}), -0.0, bools({1, 1})),
      leRow("subnormals are not zero", f32({0x1p-149, -0x1p-149}), 0, bools({0, 1})),
      leRow("false is below true", bools({0, 1, 200}), false, bools({1, 0, 0})),
      leRow("any byte but 0 is true", bools({0, 1, 200}), true, bools({1, 1, 1})),
      leRow("I64 keeps every bit", i64({kBig, kBig + 1, INT64_MIN}), kBig, bools({1, 0, 1})),
      leRow("U64 is unsigned", u64({1, UINT64_MAX}), uint64_t{1} << 63, bools({1, 0})),
      leRow("U32 is unsigned", u32({1, UINT32_MAX}), 5, bools({1, 0})),
      leRow("U16 is unsigned", u16({1, 65535}), 5, bools({1, 0})),
  });
}

TEST(LeScalar, ComparesInTheCommonDType) {
  expectElementwiseResults({
      leRow("a fraction is kept", i32({2, 3, -2, -3}), 2.5, bools({1, 0, 1, 1})),
      leRow("also below zero", i32({-2, -3}), -2.5, bools({0, 1})),
      leRow("integers meet it in F32", i32({16777217}), 16777216.5, bools({1})),
      leRow("300 is above every I8", i8({100, 44, 127}), 300, bools({1, 1, 1})),
      leRow("-1 is below every U8", u8({100, 0}), -1, bools({0, 0})),
      leRow("the scalar is rounded to F32", f32({0.1}), 0.1, bools({1})),
      leRow("or to F16, and overflows", f16({kInf}), 1e6, bools({1})),
      leRow("to F16 in one step", f16({1 + 0x1p-10}), 1 + 0x1p-11 + 0x1p-30, bools({1})),
      leRow("to BF16 in two", bf16({1 + 0x1p-7}), 1 + 0x1p-8 + 0x1p-40, bools({0})),
      leRow("Wide meets an F64 scalar in F32", u32({16777217, 16777219}), 16777216.5, bools({1, 0})),
      leRow("BOOL takes an integer scalar's dtype", bools({0, 1}), -1, bools({0, 0})),
      leRow("BOOL meets a fraction in F32", bools({0, 1}), 0.5, bools({1, 0})),
  });
}

TEST(LeScalar, StoresOneOrZeroInAnyDType) {
  for (const aclDataType dtype : kNumeric) {
    const TensorLiteral of{dtype};
    expectElementwiseResults({leRow("", f32({1, 3, 2}), 2, of({1, 0, 1}))});
    if (isComplex(dtype)) continue;
    expectElementwiseResults({{"", OP(InplaceLeScalar), {of({0, 7, 0}), false}, of({1, 0, 1})}});
  }
}

TEST(LeScalar, FollowsTheScalarPromotionTable) {
  for (const aclDataType dtype : kNumeric) {
    for (const aclDataType scalarDType : kNumeric) {
      const HostTensor& self = model::edgeValues(dtype);
      aclDataType common = model::promoteWithScalar(dtype, scalarDType);
      if (common == model::kNone && scalarDType == kF64) common = kF32;
      for (const double value : {0.1, -300.7, 16777216.5}) {
        const HostScalar other(scalarDType, model::cast(value, kF64, scalarDType));
        const Args args{self, other, blank(kBool, self.shape)};
        if (common == model::kNone || isComplex(common)) {
          expectRefusal(OP(LeScalar), args, kInvalid, {vendorNameOf(isComplex(dtype) ? dtype : scalarDType)});
          break;
        }
        HostTensor want = blank(kBool, self.shape);
        const Number bound = isInteger(common) ? other.element.get(0) : model::convertScalar(other, common);
        for (size_t i = 0; i < self.size(); ++i) want.set(i, model::cast(self.get(i), dtype, common).re <= bound.re);
        expectResultIn(kDense, OP(LeScalar), args, want);
      }
    }
  }
}

TEST(LeScalar, RefusesWithAReason) {
  const HostTensor pair = f32({1, 2});
  const HostTensor rank9 = blank(kF32, Shape(9, 1));
  expectRefusals({
      {"", OP(LeScalar), {nullptr, 1, pair}, kNull, {"self"}},
      {"", OP(LeScalar), {pair, nullptr, pair}, kNull, {"other"}},
      {"null before dtype", OP(LeScalar), {c64({1}), 1, nullptr}, kNull, {"out"}},
      {"", OP(InplaceLeScalar), {nullptr, 1}, kNull, {"selfRef"}},
      {"", OP(InplaceLeScalar), {pair, nullptr}, kNull, {"other"}},
      {"", OP(LeScalar), {hif8({1, 2}), 1, pair}, kInvalid, {"self", "HIFLOAT8"}},
      {"", OP(LeScalar), {pair, HostScalar(kC128, 1), pair}, kInvalid, {"other", "COMPLEX128"}},
      {"", OP(LeScalar), {pair, HostScalar(kE4M3, 1), pair}, kInvalid, {"other", "FLOAT8_E4M3FN"}},
      {"dtype before shape", OP(LeScalar), {pair, 1, e5m2({1})}, kInvalid, {"out", "FLOAT8_E5M2"}},
      {"dtype before empty", OP(InplaceLeScalar), {blank(kC64, {0}), 1}, kInvalid, {"selfRef", "COMPLEX64"}},
      {"promotion before empty", OP(InplaceLeScalar), {blank(kU16, {0}), 1.0F}, kInvalid, {"UINT16", "FLOAT"}},
      {"no broadcast", OP(LeScalar), {f32({1}), 1, bools({1, 1})}, kInvalid, {"out", "[2]", "[1]"}},
      {"[] is not [1]", OP(LeScalar), {f32({1}), 1, bools({1}, {})}, kInvalid, {"out", "[]", "[1]"}},
      {"shape before empty", OP(LeScalar), {pair, 1, blank(kBool, {0})}, kInvalid, {"out", "[0]", "[2]"}},
      {"", OP(LeScalar), {rank9, 1, rank9}, kInvalid, {"9", "8"}},
      {"", OP(InplaceLeScalar), {rank9, 1}, kInvalid, {"selfRef", "9", "8"}},
  });
}

}  // namespace
}  // namespace foothill::test
