// Div and Divs.
#include "tests/conformance/pointwise/arithmetic/operators.h"

namespace foothill::test::elementwise {
namespace {

TEST(Div, EveryDType) {
  for (const aclDataType dtype : numericExcept({kBool, kU16, kU32, kU64})) {
    const HostTensor a = longRow(dtype, {1, 6, 9});
    const HostTensor out = blank(kC128, a.shape);
    expectResultIn(kDense, OP(Div), {a, longRow(dtype, {4, 3, 2}), out}, longRow(kC128, {0.25, 2, 4.5}));
    expectResultIn(kDense, OP(Divs), {a, 4, out}, longRow(kC128, {0.25, 1.5, 2.25}));
  }
}

TEST(Div, Tensors) {
  expectResults({
      {"by zero", OP(InplaceDiv), {f32({1, 1, 0, 1}), f32({0, -0.0, 0, kInf})}, f32({kInf, -kInf, kNaN, 0})},
      {"integers by zero", OP(Div), {i32({-1, 0}), i32({0, 0}), blank(kF32, {2})}, f32({-kInf, kNaN})},
      {"BOOL", OP(Div), {bools({0, 1, 1}), bools({1, 1, 0}), blank(kF32, {3})}, f32({0, 1, kInf})},
      {"I64 divides in F32", OP(Div), {i64({16777217}), i64({1}), any(kF64)}, f64({16777216})},
      {"an integer out truncates", OP(InplaceDiv), {i32({7, -7}), i32({2})}, i32({3, -3})},
      {"rounds to F16 before it widens", OP(Div), {f16({1}), f16({3}), any(kF32)}, f32({0x1.554p-2})},
      {"a true division", OP(InplaceDiv), {f32({5}), f32({3})}, f32({0x1.aaaaaap0})},
      {"subnormals are kept", OP(InplaceDiv), {f32({0x1p-126}), f32({4})}, f32({0x1p-128})},
  });
}

TEST(Div, Complex) {
  for (const aclDataType dtype : {kC64, kC128}) {
    const double big = dtype == kC64 ? 0x1p100 : 0x1p1000;
    const HostTensor a = longRow(dtype, {{0, 10}, {-6, 8}, {1, -1}, {big, big}, {3, 4}});
    const HostTensor b = longRow(dtype, {{4, 2}, {2, 4}, {0, 0}, {big, big}, {0, -2}});
    expectResult(OP(InplaceDiv), {a, b}, longRow(dtype, {{1, 2}, {1, 2}, {kInf, -kInf}, {1, 0}, {-2, 1.5}}));
  }
}

TEST(Div, Scalars) {
  expectResults({
      {"a floating scalar is inverted", OP(InplaceDivs), {f32({5}), 3.0}, f32({0x1.aaaaacp0})},
      {"an integer one is not", OP(InplaceDivs), {f32({5}), 3}, f32({0x1.aaaaaap0})},
      {"nor for an integer tensor", OP(Divs), {i32({5}), 3.0, any(kF32)}, f32({0x1.aaaaaap0})},
      {"nor for F64", OP(InplaceDivs), {f64({49}), 49.0}, f64({1})},
      {"by zero", OP(InplaceDivs), {bf16({1, -1, 0}), 0.0}, bf16({kInf, -kInf, kNaN})},
      {"F16 is left in F32", OP(Divs), {f16({1}), 3, any(kF32)}, f32({0x1.555556p-2})},
      {"the scalar is not rounded to F16", OP(InplaceDivs), {f16({32768}), 131072}, f16({0.25})},
      {"nor wrapped", OP(Divs), {i8({75}), 300, any(kF32)}, f32({0.25})},
      {"an integer out truncates", OP(InplaceDivs), {i64({7, -7}), 2.0}, i64({3, -3})},
      {"C128 widens F32", OP(Divs), {f32({1}), HostScalar(kC128, 3), any(kC128)}, c128({0x1.5555555555555p-2})},
  });
}

TEST(Div, RefusesDTypesAndFormats) {
  expectOnly(kCore, OP(InplaceDiv), [](auto t) { return Args{any(t), any(t)}; });
  expectOnly(kCore, OP(InplaceDivs), [](auto t) { return Args{any(t), 1}; });
  expectOnly(kCore, OP(InplaceDivs), [](auto t) { return Args{any(kC64), HostScalar(t, 1)}; });
  expectOnly(kInexact, OP(Div), [](auto t) { return Args{any(kI8), any(kF16), any(t)}; });
  expectOnly(kInexact, OP(Divs), [](auto t) { return Args{any(kF16), 2, any(t)}; });

  const DeviceTensor blocked = upload(any(kF32)).labelled(ACL_FORMAT_FRACTAL_NZ);
  expectRefusals({
      {"self", OP(Div), {blocked, any(kF32), any(kF32)}, kInvalid, {"self", "format"}},
      {"other", OP(Div), {any(kF32), blocked, any(kF32)}, kInvalid, {"other", "format"}},
      {"out", OP(Div), {any(kF32), any(kF32), blocked}, kInvalid, {"out", "format"}},
      {"self", OP(Divs), {blocked, 1, any(kF32)}, kInvalid, {"self", "format"}},
      {"out", OP(Divs), {any(kF32), 1, blocked}, kInvalid, {"out", "format"}},
  });
}

}  // namespace
}  // namespace foothill::test::elementwise
