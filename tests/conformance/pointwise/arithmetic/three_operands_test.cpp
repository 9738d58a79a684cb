// Addcdiv, Lerp and Lerps.
#include "tests/conformance/pointwise/arithmetic/operators.h"

namespace foothill::test::elementwise {
namespace {

const DTypes kAddcdivTypes{kF16, kBF16, kF32, kF64, kI64};
const DTypes kLerpTypes{kF16, kBF16, kF32};

TEST(Addcdiv, Values) {
  for (const aclDataType dtype : kAddcdivTypes) {
    expectResultIn(kDense, OP(InplaceAddcdiv),
                   {longRow(dtype, {1, 2, 3}), longRow(dtype, {8, -9, 10}), longRow(dtype, {2, 3, 5}), 3},
                   longRow(dtype, {13, -7, 9}));
  }
  expectResults({
      {"broadcasts three ways",
       OP(Addcdiv),
       {f32({1}), f32({8, 16}, {2, 1}), f32({2, 4}), 0.5, blank(kF32, {2, 2})},
       f32({3, 2, 5, 3}, {2, 2})},
      {"the quotient is rounded, the rest fused",
       OP(InplaceAddcdiv),
       {f32({-1}), f32({1}), f32({3}), 3},
       f32({0x1p-25})},
      {"F64 rounds each step", OP(InplaceAddcdiv), {f64({-1}), f64({1}), f64({3}), 3}, f64({0})},
      {"divides first", OP(InplaceAddcdiv), {f32({0}), f32({0x1p100}), f32({0x1p100}), 0x1p100}, f32({0x1p100})},
      {"F16 works in F32", OP(InplaceAddcdiv), {f16({0}), f16({1024}), f16({0x1p-10}), 0x1p-30}, f16({0x1p-10})},
      {"an integer value is rounded to F16", OP(InplaceAddcdiv), {f16({-2048}), f16({1}), f16({1}), 2049}, f16({0})},
      {"a floating one is not", OP(InplaceAddcdiv), {f16({-2048}), f16({1}), f16({1}), 2049.0}, f16({1})},
      {"unless self is an integer", OP(Addcdiv), {i64({-2048}), f16({1}), f16({1}), 2049.0, any(kF16)}, f16({0})},
      {"by zero", OP(InplaceAddcdiv), {f32({1, 1}), f32({1, 0}), f32({0, 0}), 1}, f32({kInf, kNaN})},
      {"I64 truncates", OP(InplaceAddcdiv), {i64({0, 0}), i64({7, -7}), i64({2}), 2.5}, i64({6, -6})},
      {"I64 never traps", OP(InplaceAddcdiv), {i64({5, 0}), i64({1, INT64_MIN}), i64({0, -1}), 1}, i64({5, INT64_MIN})},
  });
}

TEST(Addcdiv, RefusesDTypes) {
  const HostTensor x = any(kF32);
  expectOnly(kAddcdivTypes, OP(Addcdiv), [&](auto t) { return Args{any(t), x, x, 1, x}; });
  expectOnly(kAddcdivTypes, OP(Addcdiv), [&](auto t) { return Args{x, any(t), x, 1, x}; });
  expectOnly(kAddcdivTypes, OP(Addcdiv), [&](auto t) { return Args{x, x, any(t), 1, x}; });
  expectOnly(kReal, OP(Addcdiv), [&](auto t) { return Args{x, x, x, HostScalar(t, 1), x}; });
  expectOnly(kInexact, OP(Addcdiv), [&](auto t) { return Args{x, x, x, 1, any(t)}; });
}

TEST(Lerp, Values) {
  for (const aclDataType dtype : kLerpTypes) {
    const HostTensor start = longRow(dtype, {2, 2, 2, 2, 2});
    const HostTensor end = longRow(dtype, {10, 10, 10, 10, 10});
    expectResultIn(kDense, OP(InplaceLerp), {start, end, longRow(dtype, {-1, 0.25, 0.5, 0.75, 2})},
                   longRow(dtype, {-6, 4, 6, 8, 18}));
    expectResultIn(kDense, OP(InplaceLerps), {start, end, 0.75}, longRow(dtype, {8, 8, 8, 8, 8}));
  }
  expectResults({
      {"broadcasts three ways",
       OP(Lerp),
       {f32({0}), f32({4, 8}, {2, 1}), f32({0.25, 1}), blank(kF32, {2, 2})},
       f32({1, 4, 2, 8}, {2, 2})},
      {"both ends are exact", OP(InplaceLerp), {f32({1, 1e30}), f32({1e30, 1}), f32({0, 1})}, f32({1, 1})},
      {"a half starts from the end",
       OP(InplaceLerp),
       {f32({kInf, kInf}), f32({1}), f32({0.25, 0.5})},
       f32({kNaN, kInf})},
      {"is fused", OP(InplaceLerps), {f32({-1}), f32({2}), 0x1.555556p-2}, f32({0x1p-25})},
      {"a NaN weight", OP(InplaceLerps), {bf16({1}), bf16({2}), kNaN}, bf16({kNaN})},
      {"the difference is F32", OP(InplaceLerps), {f16({-60000}), f16({60000}), 0.5}, f16({0})},
      {"the weight is F32", OP(InplaceLerps), {f16({0}), f16({1024}), 0x1p-30}, f16({0x1p-20})},
      {"rounds to F16 before it widens", OP(Lerps), {f16({2048}), f16({2050}), 0.25, any(kF64)}, f64({2048})},
  });
}

TEST(Lerp, RefusesDTypes) {
  const HostTensor x = any(kF32);
  expectOnly(kLerpTypes, OP(InplaceLerp), [](auto t) { return Args{any(t), any(t), any(t)}; });
  expectOnly({kF32}, OP(Lerp), [&](auto t) { return Args{x, any(t), x, x}; });
  expectOnly({kF32}, OP(Lerp), [&](auto t) { return Args{x, x, any(t), x}; });
  expectOnly({kF32}, OP(Lerp), [&](auto t) { return Args{x, x, x, any(t)}; });
  expectOnly(kLerpTypes, OP(InplaceLerps), [](auto t) { return Args{any(t), any(t), 1}; });
  expectOnly({kF32}, OP(Lerps), [&](auto t) { return Args{x, any(t), 1, x}; });
  expectOnly(kReal, OP(Lerps), [&](auto t) { return Args{x, x, HostScalar(t, 1), x}; });
  expectOnly({kF16, kBF16, kF32, kF64}, OP(Lerps), [&](auto t) { return Args{x, x, 1, any(t)}; });
}

}  // namespace
}  // namespace foothill::test::elementwise
