// SWhere and InplaceMaskedFillScalar.
#include "tests/conformance/pointwise/arithmetic/operators.h"

namespace foothill::test::elementwise {
namespace {

const DTypes kFillable{kBool, kI8, kI32, kI64, kF16, kBF16, kF32};

TEST(SWhere, Values) {
  for (const aclDataType dtype : kAll) {
    const HostTensor self = longRow(dtype, {{1, 7}, 0, 3});
    expectResultIn(kDense, OP(SWhere),
                   {longRow(kBool, {1, 0, 0}), self, longRow(dtype, {0, {5, 8}, 0}), blank(dtype, self.shape)},
                   longRow(dtype, {{1, 7}, {5, 8}, 0}));
  }
  expectResults({
      {"broadcasts three ways",
       OP(SWhere),
       {bools({1, 0}), f32({1, 2}, {2, 1}), f32({9}, {}), blank(kF32, {2, 2})},
       f32({1, 9, 2, 9}, {2, 2})},
      {"a U8 condition", OP(SWhere), {u8({0, 2, 128}), i8({1}), i8({-1}), blank(kI8, {3})}, i8({-1, 1, 1})},
      {"promotes first", OP(SWhere), {bools({1}), i32({2049}), f16({0}), any(kI32)}, i32({2048})},
      {"any cast to out", OP(SWhere), {bools({1, 0}), f32({2.5}), f32({-2.5}), blank(kI16, {2})}, i16({2, -2})},
  });
}

TEST(SWhere, KeepsEveryBit) {
  for (const aclDataType dtype : {kF16, kBF16}) {
    const HostTensor every = every16BitValue(dtype);
    EXPECT_TRUE(run(OP(SWhere), {bools({0}), any(dtype), every, blank(dtype, every.shape)}).bytes == every.bytes);
  }
}

TEST(SWhere, RefusesDTypes) {
  const HostTensor x = any(kF32);
  expectOnly({kBool, kU8}, OP(SWhere), [&](auto t) { return Args{any(t), x, x, x}; });
  expectOnly(kCore, OP(SWhere), [&](auto t) { return Args{any(kBool), x, any(t), x}; });
  expectOnly({kBool}, OP(SWhere), [](auto t) { return Args{any(kBool), any(kBool), any(kBool), any(t)}; });
  expectRefusal(OP(SWhere), {any(kBool), any(kE4M3), any(kE4M3), any(kE4M3)}, kInvalid, {"self", "E4M3"});
}

TEST(MaskedFillScalar, Values) {
  const Op op = OP(InplaceMaskedFillScalar);
  for (const aclDataType dtype : kFillable) {
    const int seven = dtype == kBool ? 1 : 7;
    expectResultIn(kDense, op, {longRow(dtype, {0, 0, 3}), longRow(kBool, {1, 0, 0}), 7},
                   longRow(dtype, {seven, 0, 3}));
  }
  expectResults({
      {"the mask broadcasts", op, {f16({1, 2, 3, 4}, {2, 2}), bools({0, 1}), -kInf}, f16({1, -kInf, 3, -kInf}, {2, 2})},
      {"the value is truncated", op, {i64({0}), bools({1}), -2.5}, i64({-2})},
      {"a tiny value is true", op, {bools({0}), bools({1}), 1e-20}, bools({1})},
  });
}

TEST(MaskedFillScalar, RefusesDTypes) {
  const Op op = OP(InplaceMaskedFillScalar);
  expectOnly(kFillable, op, [](auto t) { return Args{any(t), any(kBool), 1}; });
  expectOnly({kBool}, op, [](auto t) { return Args{any(kF32), any(t), 1}; });
  expectOnly(kReal, op, [](auto t) { return Args{any(kF32), any(kBool), HostScalar(t, 1)}; });
}

}  // namespace
}  // namespace foothill::test::elementwise
