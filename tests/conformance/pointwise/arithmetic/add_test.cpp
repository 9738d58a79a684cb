// Add, Adds, Sub and Subs.
#include "tests/conformance/pointwise/arithmetic/operators.h"

namespace foothill::test::elementwise {
namespace {

TEST(AddAndSub, EveryDType) {
  for (const aclDataType dtype : numericExcept({kBool, kU16, kU32, kU64})) {
    const HostTensor a = longRow(dtype, {20, 31, 42});
    const HostTensor b = longRow(dtype, {1, 2, 5});
    expectResultIn(kDense, OP(InplaceAdd), {a, b, 1}, longRow(dtype, {21, 33, 47}));
    expectResultIn(kDense, OP(InplaceAdd), {a, b, 3}, longRow(dtype, {23, 37, 57}));
    expectResultIn(kDense, OP(InplaceSub), {a, b, 1}, longRow(dtype, {19, 29, 37}));
    expectResultIn(kDense, OP(InplaceSub), {a, b, 3}, longRow(dtype, {17, 25, 27}));
    expectResultIn(kDense, OP(InplaceAdds), {a, 4, 2}, longRow(dtype, {28, 39, 50}));
    expectResultIn(kDense, OP(InplaceSubs), {a, 4, 2}, longRow(dtype, {12, 23, 34}));
  }
}

TEST(AddAndSub, Tensors) {
  const HostTensor left = bools({0, 0, 1, 1});
  const HostTensor right = bools({0, 1, 0, 1});
  const HostTensor nearOne = f32({1 + 0x1p-12});
  expectResults({
      {"broadcasts",
       OP(Add),
       {f32({1, 2}, {2, 1}), f32({10, 20}), 1, blank(kF32, {2, 2})},
       f32({11, 21, 12, 22}, {2, 2})},
      {"wraps before it widens", OP(Add), {i8({100}), i8({100}), 1, any(kI32)}, i32({-56})},
      {"U8 meets I8 in I16", OP(Sub), {u8({200}), i8({-100}), 1, any(kI32)}, i32({300})},
      {"unsigned wraps", OP(InplaceSub), {u8({1}), u8({2}), 1}, u8({255})},
      {"alpha wraps into the type", OP(Add), {i8({0}), i8({1}), 300, any(kI32)}, i32({44})},
      {"I64 keeps every bit",
       OP(InplaceAdd),
       {i64({1}), i64({1}), (int64_t{1} << 53) + 1},
       i64({(int64_t{1} << 53) + 2})},
      {"BOOL is OR", OP(Add), {left, right, 1, blank(kI32, {4})}, i32({0, 1, 1, 1})},
      {"BOOL is XOR", OP(InplaceSub), {left, right, true}, bools({0, 1, 1, 0})},
      {"alpha is a truth value", OP(InplaceSub), {left, right, 256}, bools({0, 1, 1, 0})},
      {"a false alpha", OP(InplaceAdd), {left, right, 0}, left},
      {"rounds to F16 before it widens", OP(Add), {f16({2048}), f16({1}), 1, any(kF32)}, f32({2048})},
      {"alpha is not rounded to F16", OP(InplaceAdd), {f16({-2048}), f16({1}), 2049}, f16({1})},
      {"F16 meets BF16 in F32", OP(Add), {f16({2048}), bf16({1}), 1, any(kF32)}, f32({2049})},
      {"F32 is fused", OP(InplaceAdd), {f32({-1}), nearOne, 1 + 0x1p-12}, f32({0x1p-11 + 0x1p-24})},
      {"F32 is fused", OP(InplaceSub), {f32({1}), nearOne, 1 + 0x1p-12}, f32({-0x1p-11 - 0x1p-24})},
      {"F64 is not", OP(InplaceAdd), {f64({-1}), f64({1 + 0x1p-27}), 1 + 0x1p-27}, f64({0x1p-26})},
      {"zeros and infinities", OP(InplaceSub), {f32({-0.0, 0, kInf}), f32({0, 0, kInf}), 1}, f32({-0.0, 0, kNaN})},
      {"a NaN alpha spreads", OP(InplaceAdd), {f32({1}), f32({1}), kNaN}, f32({kNaN})},
      {"a complex alpha", OP(InplaceSub), {c64({{1, 2}}), c64({{3, 4}}), HostScalar(kC128, {1, 1})}, c64({{2, -5}})},
      {"complex is multiplied by 1", OP(InplaceAdd), {c128({{1, 2}}), c128({{kInf, 0}}), 1}, c128({{kInf, kNaN}})},
  });
}

TEST(AddAndSub, Scalars) {
  expectResults({
      {"an integer scalar wraps", OP(Adds), {i8({1}), 300, 1, any(kI32)}, i32({45})},
      {"a floating scalar gives F32", OP(Adds), {i32({16777217}), 0.0, 1, any(kF64)}, f64({16777216})},
      {"BOOL takes the scalar's type", OP(Subs), {bools({0, 1}), 5, 2, blank(kI32, {2})}, i32({-10, -9})},
      {"BOOL with BOOL stays BOOL", OP(Adds), {bools({0, 1}), true, true, blank(kI32, {2})}, i32({1, 1})},
      {"scalars that fit keep F16", OP(Adds), {f16({2048}), 1.0, 1, any(kF32)}, f32({2048})},
      {"one that does not gives F32", OP(Adds), {f16({2048}), 2049, 1, any(kF32)}, f32({4097})},
      {"so does such an alpha", OP(Subs), {bf16({1024}), 1, 257, any(kF32)}, f32({767})},
      {"which is rounded once", OP(InplaceAdds), {f16({-2048}), 2049, 1}, f16({1})},
      {"a tiny scalar fits, as 0", OP(Adds), {f16({0}), 1e-8, 1, any(kF32)}, f32({0})},
      {"a complex scalar", OP(Subs), {f16({3}), HostScalar(kC128, {1, 2}), 2, any(kC64)}, c64({{1, -4}})},
  });
}

TEST(AddAndSub, RefusesDTypes) {
  for (const Op& op : {OP(Add), OP(Sub)}) {
    expectOnly(kCore, op, [](auto t) { return Args{any(t), any(t), 1, any(t)}; });
    expectOnly(kCore, op, [](auto t) { return Args{any(kC64), any(t), 1, any(kC64)}; });
    expectOnly(kInexact, op, [](auto t) { return Args{any(kI8), any(kF16), 1, any(t)}; });
    expectOnly(numericExcept({kBool}), op, [](auto t) { return Args{any(kI8), any(kI8), 1, any(t)}; });
    expectOnly(kReal, op, [](auto t) { return Args{any(kF32), any(kF32), HostScalar(t, 1), any(kF32)}; });
    for (const aclDataType whole : {kBool, kI32}) {
      expectOnly(numericExcept(kInexact), op, [&](auto t) {
        return Args{any(whole), any(whole), HostScalar(t, 1), any(kF32)};
      });
    }
  }
  for (const Op& op : {OP(Adds), OP(Subs)}) {
    expectOnly(kCore, op, [](auto t) { return Args{any(t), true, 1, any(t)}; });
    expectOnly(kCore, op, [](auto t) { return Args{any(kBool), HostScalar(t, 1), 1, any(kC64)}; });
    expectRefusal(op, {any(kI32), 0.5, 1, any(kI32)}, kInvalid, {"out", "INT32", "FLOAT"});
    expectRefusal(op, {any(kI32), 1, 0.5, any(kF32)}, kInvalid, {"alpha", "DOUBLE"});
    expectRefusal(op, {any(kF32), 1, 1, any(kE4M3)}, kInvalid, {"out", "E4M3"});
  }
}

}  // namespace
}  // namespace foothill::test::elementwise
