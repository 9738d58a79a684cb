
#include "tests/support/harness.h"
#include "tests/support/model.h"

namespace foothill::test {
namespace {

ResultRow mulRow(const char* why, const HostTensor& self, const HostTensor& other, const HostTensor& want) {
  return {why, OP(Mul), {self, other, blank(want.dtype, want.shape)}, want};
}

TEST(Mul, MultipliesEveryDType) {
  for (const aclDataType dtype : kCore12) {
    if (dtype == kBool) continue;
    const TensorLiteral of{dtype};
    expectElementwiseResults({
        mulRow("", of({1, 2, 3, 0, 11}), of({4, 5, 6, 7, 11}), of({4, 10, 18, 0, 121})),
        {"", OP(InplaceMul), {of({1, 2, 3}), of({4, 5, 6})}, of({4, 10, 18})},
    });
  }
}

TEST(Mul, WrapsIntegersInTheCommonDType) {
  expectElementwiseResults({
      mulRow("BOOL is AND", bools({0, 0, 1, 1}), bools({0, 1, 0, 1}), bools({0, 0, 0, 1})),
      mulRow("any byte but 0 is true", bools({2, 4, 255, 0}), bools({1, 2, 128, 2}), bools({1, 1, 1, 0})),
      mulRow("true counts as 1", bools({2, 0}), i32({7, 7}), i32({7, 0})),
      mulRow("U8", u8({200, 255}), u8({2, 255}), u8({144, 1})),
      mulRow("I8", i8({100, -128, -3}), i8({2, -1, 5}), i8({-56, -128, -15})),
      mulRow("I16", i16({300, -32768}), i16({300, -1}), i16({24464, -32768})),
      mulRow("I32", i32({65536, INT32_MIN}), i32({65537, -1}), i32({65536, INT32_MIN})),
      mulRow("I64", i64({0x100000001, INT64_MIN}), i64({0x100000001, -1}), i64({0x200000001, INT64_MIN})),
      mulRow("before it is widened", i8({100}), i8({2}), i32({-56})),
      mulRow("U8 with I8 has room", u8({255}), i8({-128}), i32({-32640})),
  });
}

TEST(Mul, RoundsOnceInTheCommonDType) {
  expectElementwiseResults({
      mulRow("F16 ties go to even", f16({3, 7}), f16({683, 293}), f16({2048, 2052})),
      mulRow("BF16 ties go to even", bf16({7, 9}), bf16({37, 29}), bf16({260, 260})),
      mulRow("before it is widened", f16({3, 256}), f16({683, 256}), f32({2048, kInf})),
      mulRow("F16 subnormals", f16({0x1p-14, 0x1p-24, 0x1p-24}), f16({0x1p-10, 0.5, 1.5}), f16({0x1p-24, 0, 0x1p-23})),
      mulRow("BF16 subnormals", bf16({0x1p-126, 0x1p-133}), bf16({0x1p-7, 3}), bf16({0x1p-133, 0x3p-133})),
      mulRow("F32 subnormals", f32({0x1p-126, 0x1p-149}), f32({0x1p-23, 0x1p30}), f32({0x1p-149, 0x1p-119})),
      mulRow("F32 specials", f32({kInf, kInf, -0.0, kNaN}), f32({0, -2, 5, 1}), f32({kNaN, -kInf, -0.0, kNaN})),
      mulRow("F64 is IEEE", f64({1 + 0x3p-52, -0.0}), f64({1.5, 5}), f64({1.5 + 0x4p-52, -0.0})),
      mulRow("F16 with BF16 is F32", f16({2047}), bf16({255}), f32({521985})),
      mulRow("an input is rounded first", i32({2049}), f16({1}), f32({2048})),
      mulRow("I64 with F32 is F32", i64({16777217}), f32({1}), f64({16777216})),
      mulRow("rank 0 promotes like any tensor", f16({3, 1}), f32({2049}, {}), f32({6147, 2049})),
      mulRow("F32 into F16", f16({3}), f32({0.1}), f16({0.300048828125})),
  });
}

TEST(Mul, MultipliesComplexNumbers) {
  expectElementwiseResults({
      mulRow("C64", c64({{1, 2}, {0, 1}}), c64({{3, 4}, {0, 1}}), c64({{-5, 10}, {-1, 0}})),
      mulRow("C128", c128({{1, 2}, {0.5, -1}}), c128({{3, 4}, {2, 8}}), c128({{-5, 10}, {9, 2}})),
      mulRow("by a real", c64({{1, 2}, {3, -4}}), i8({2, 3}), c64({{2, 4}, {9, -12}})),
      mulRow("F64 with C64 is C128", f64({16777217}), c64({{1, 2}}), c128({{16777217, 33554434}})),
      mulRow("no recovery of infinities", c64({{kInf, kInf}}), c64({{1, 0}}), c64({{kNaN, kNaN}})),
  });
}

TEST(Mul, CastsToAnyOutput) {
  expectElementwiseResults({
      mulRow("floating to integer truncates", i64({3, -3}), f32({0.5, 0.5}), i64({1, -1})),
      mulRow("to BOOL", f32({2, 0, kNaN, -0.0}), f32({3, 3, 3, 3}), bools({1, 0, 1, 0})),
      mulRow("complex to real", c64({{1, 2}}), c64({{3, 4}}), f32({-5})),
      mulRow("real to complex", i32({2}), i32({-3}), c64({{-6, 0}})),
  });
}

TEST(Mul, Broadcasts) {
  const HostTensor matrix = f32({1, 2, 3, 4, 5, 6}, {2, 3});
  expectResults({
      mulRow("a row", matrix, f32({1, 10, 100}), f32({1, 20, 300, 4, 50, 600}, {2, 3})),
      mulRow("a column", f32({1, 10}, {2, 1}), matrix, f32({1, 2, 3, 40, 50, 60}, {2, 3})),
      mulRow("both", i32({1, 2}, {2, 1}), i32({3, 4, 5}), i32({3, 4, 5, 6, 8, 10}, {2, 3})),
      mulRow("rank 0", f32({2}, {}), f32({3}, {}), f32({6}, {})),
      mulRow("rank 0 with [1]", f32({2}, {}), f32({3}), f32({6})),
      {"in place", OP(InplaceMul), {matrix, i8({2, -1}, {2, 1})}, f32({2, 4, 6, -4, -5, -6}, {2, 3})},
      {"in place, narrowing", OP(InplaceMul), {i8({100}), i64({3})}, i8({44})},
  });
}

TEST(Mul, FollowsThePromotionTable) {
  for (const aclDataType left : kCore12) {
    for (const aclDataType right : kCore12) {
      const aclDataType common = model::promote(left, right);
      const HostTensor& self = model::edgeValues(left);
      const HostTensor& values = model::edgeValues(right);
      HostTensor other = blank(right, self.shape);
      HostTensor want = blank(isInteger(common) ? kI64 : kC128, self.shape);
      for (size_t i = 0; i < self.size(); ++i) {
        other.set(i, values.get((7 * i + 6) % values.size()));
        const Number product =
            model::product(common, model::cast(self.get(i), left, common), model::cast(other.get(i), right, common));
        want.set(i, product);
      }
      expectResultIn(kDense, OP(Mul), {self, other, blank(want.dtype, want.shape)}, want);
      if (model::canCast(common, left)) {
        expectResultIn(kDense, OP(InplaceMul), {self, other}, model::cast(model::cast(want, common), left));
      } else {
        expectRefusal(OP(InplaceMul), {self, other}, kInvalid, {"selfRef", vendorNameOf(left), vendorNameOf(common)});
      }
    }
  }
}

TEST(Mul, RefusesWithAReason) {
  const HostTensor pair = f32({1, 2});
  const HostTensor rank9 = blank(kF32, Shape(9, 1));
  expectRefusals({
      {"", OP(Mul), {nullptr, pair, pair}, kNull, {"self"}},
      {"", OP(Mul), {pair, nullptr, pair}, kNull, {"other"}},
      {"", OP(Mul), {pair, pair, nullptr}, kNull, {"out"}},
      {"", OP(InplaceMul), {nullptr, pair}, kNull, {"selfRef"}},
      {"", OP(InplaceMul), {pair, nullptr}, kNull, {"other"}},
      {"", OP(Mul), {pair, f32({1, 2, 3}), pair}, kInvalid, {"other", "[3]", "[2]"}},
      {"", OP(Mul), {pair, pair, blank(kF32, {1, 2})}, kInvalid, {"out", "[1, 2]", "[2]"}},
      {"out does not broadcast", OP(Mul), {f32({1}), f32({1}), pair}, kInvalid, {"out", "[2]", "[1]"}},
      {"[] is not [1]", OP(Mul), {f32({1}, {}), f32({1}, {}), f32({1})}, kInvalid, {"out", "[1]", "[]"}},
      {"[1] is not []", OP(Mul), {f32({1}), f32({1}), f32({1}, {})}, kInvalid, {"out", "[1]", "[]"}},
      {"selfRef cannot grow", OP(InplaceMul), {pair, blank(kF32, {3, 2})}, kInvalid, {"selfRef", "[2]", "[3, 2]"}},
      {"", OP(Mul), {rank9, f32({1}), rank9}, kInvalid, {"self", "9", "8"}},
      {"", OP(Mul), {f32({1}), rank9, rank9}, kInvalid, {"other", "9", "8"}},
      {"", OP(InplaceMul), {rank9, f32({1})}, kInvalid, {"selfRef", "9", "8"}},
  });
  for (const aclDataType dtype : {kU16, kU32, kU64, kC32, kE4M3, kE5M2, kHiF8}) {
    const HostTensor bad = blank(dtype, {2});
    expectRefusal(OP(Mul), {bad, pair, pair}, kInvalid, {"self", vendorNameOf(dtype), "COMPLEX128"});
    expectRefusal(OP(Mul), {pair, bad, pair}, kInvalid, {"other", vendorNameOf(dtype)});
    expectRefusal(OP(Mul), {pair, pair, bad}, kInvalid, {"out", vendorNameOf(dtype)});
    expectRefusal(OP(InplaceMul), {bad, bad}, kInvalid, {"selfRef", vendorNameOf(dtype)});
  }
}

TEST(Mul, ChecksInOrder) {
  const HostTensor none = blank(kF32, {0});
  expectRefusals({
      {"null before dtype", OP(Mul), {u16({1}), u16({1}), nullptr}, kNull, {"out"}},
      {"dtype before shape", OP(Mul), {f32({1, 2}), f32({1, 2, 3}), u16({1})}, kInvalid, {"UINT16"}},
      {"castability before shape", OP(InplaceMul), {i32({1, 2}), f64({1, 2, 3})}, kInvalid, {"DOUBLE"}},
      {"dtype before empty", OP(Mul), {none, none, blank(kU16, {0})}, kInvalid, {"UINT16"}},
      {"castability before empty", OP(InplaceMul), {blank(kI32, {0}), none}, kInvalid, {"INT32"}},
      {"shape before empty", OP(Mul), {none, f32({1, 2}), none}, kInvalid, {"[0]", "[2]"}},
      {"1 against 0 gives 0", OP(Mul), {none, f32({1}), f32({1})}, kInvalid, {"out", "[0]"}},
  });
}

}  // namespace
}  // namespace foothill::test
