// Neg and Sqrt.
#include "tests/conformance/pointwise/arithmetic/operators.h"

namespace foothill::test::elementwise {
namespace {

const DTypes kNegatable = numericExcept({kBool, kU8, kI16, kU16, kU32, kU64});

TEST(Neg, Values) {
  for (const aclDataType dtype : kNegatable) {
    expectResultIn(kDense, OP(InplaceNeg), {longRow(dtype, {{1, 5}, {-2, 6}, {100, -7}})},
                   longRow(dtype, {{-1, -5}, {2, -6}, {-100, 7}}));
  }
  expectResults({
      {"flips the sign of zero", OP(InplaceNeg), {f16({0, -0.0, kInf, kNaN})}, f16({-0.0, 0, -kInf, kNaN})},
      {"wraps before it widens", OP(Neg), {i8({-128}), any(kI32)}, i32({-128})},
      {"wraps", OP(InplaceNeg), {i64({INT64_MIN})}, i64({INT64_MIN})},
  });
}

TEST(Neg, RefusesDTypes) {
  expectOnly(kNegatable, OP(InplaceNeg), [](auto t) { return Args{any(t)}; });
  expectOnly(kInexact, OP(Neg), [](auto t) { return Args{any(kF32), any(t)}; });
}

TEST(Sqrt, Values) {
  for (const aclDataType dtype : numericExcept({kBool, kU16, kU32, kU64})) {
    const HostTensor x = longRow(dtype, {0, 9, 121});
    expectResultIn(kDense, OP(Sqrt), {x, blank(kC128, x.shape)}, longRow(kC128, {0, 3, 11}));
  }
  for (const aclDataType dtype : {kC64, kC128}) {
    expectResult(OP(InplaceSqrt), {longRow(dtype, {{3, 4}, {-4, 0}, {-4, -0.0}, {-3, -4}, {kNaN, kInf}})},
                 longRow(dtype, {{2, 1}, {0, 2}, {0, -2}, {1, -2}, {kInf, kInf}}));
  }
  expectResults({
      {"edges", OP(InplaceSqrt), {f32({-0.0, -1, kInf, 0x1p-148})}, f32({-0.0, kNaN, kInf, 0x1p-74})},
      {"BOOL", OP(Sqrt), {bools({0, 1}), blank(kF16, {2})}, f16({0, 1})},
      {"I32 works in F32", OP(Sqrt), {i32({2}), any(kF64)}, f64({0x1.6a09e6p0})},
      {"I64 works in F64", OP(Sqrt), {i64({2}), any(kF64)}, f64({0x1.6a09e667f3bcdp0})},
      {"rounds to BF16 before it widens", OP(Sqrt), {bf16({2}), any(kF32)}, f32({0x1.6ap0})},
      {"a real root stays real", OP(Sqrt), {f32({-4}), any(kC64)}, c64({kNaN})},
  });
}

TEST(Sqrt, RefusesDTypes) {
  expectOnly(kCore, OP(Sqrt), [](auto t) { return Args{any(t), any(kC64)}; });
  expectOnly(kInexact, OP(Sqrt), [](auto t) { return Args{any(kI32), any(t)}; });
  expectOnly(kInexact, OP(InplaceSqrt), [](auto t) { return Args{any(t)}; });
  expectOnly({kC64, kC128}, OP(Sqrt), [](auto t) { return Args{any(kC64), any(t)}; });
}

}  // namespace
}  // namespace foothill::test::elementwise
