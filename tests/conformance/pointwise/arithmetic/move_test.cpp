// InplaceCopy, InplaceFillScalar and InplaceZero.
#include "tests/conformance/pointwise/arithmetic/operators.h"

namespace foothill::test::elementwise {
namespace {

TEST(Copy, BroadcastsAndConverts) {
  expectResults({
      {"a row", OP(InplaceCopy), {blank(kI16, {2, 2}), i16({1, 2})}, i16({1, 2, 1, 2}, {2, 2})},
      {"a column", OP(InplaceCopy), {blank(kI8, {2, 2}), f32({-1.5, 300.7}, {2, 1})}, i8({-1, -1, 44, 44}, {2, 2})},
      {"rank 0", OP(InplaceCopy), {blank(kC64, {3}), c128({{1, 2}}, {})}, c64({{1, 2}, {1, 2}, {1, 2}})},
      {"to an 8-bit float", OP(InplaceCopy), {blank(kE4M3, {2}), f16({1, -2})}, e4m3({0x38, 0xC0})},
  });
}

TEST(Copy, KeepsEveryBit) {
  DTypes dtypes = kAll;
  dtypes.insert(dtypes.end(), {kE4M3, kE5M2, kHiF8, ACL_FLOAT8_E8M0});
  // Signalling NaNs of every width are among these.
  std::vector<uint8_t> bytes;
  for (int byte = 0; byte < 256; ++byte) bytes.insert(bytes.end(), {static_cast<uint8_t>(byte), 0x7F, 0xF1, 0x7D});
  for (const aclDataType dtype : dtypes) {
    const HostTensor src = fromBits(dtype, bytes);
    for (const Layout layout : {kDense, kStrided}) {
      EXPECT_TRUE(run(OP(InplaceCopy), {blank(dtype, src.shape), src}, layout).bytes == bytes) << dtype;
    }
  }
}

TEST(Copy, ReadsAllBeforeItWrites) {
  const DeviceTensor row = upload(counting(kI32, {100}));
  expectEqual(run(OP(InplaceCopy), {row.view({{99}, {1}, 1}), row.view({{99}, {1}, 0})}), counting(kI32, {99}));
  const DeviceTensor square = upload(counting(kF32, {2, 2}));
  expectEqual(run(OP(InplaceCopy), {square, square.view({{2, 2}, {1, 2}})}), f32({0, 2, 1, 3}, {2, 2}));
}

TEST(Copy, RefusesDTypes) {
  expectOnly({kF16, kBF16, kF32}, OP(InplaceCopy), [](auto t) { return Args{any(t), any(kHiF8)}; });
  expectOnly({}, OP(InplaceCopy), [](auto t) { return Args{any(ACL_FLOAT8_E8M0), any(t)}; });
  expectRefusal(OP(InplaceCopy), {any(kC32), any(kC32)}, kInvalid, {"selfRef", "COMPLEX32"});
}

TEST(FillScalar, Values) {
  const Op op = OP(InplaceFillScalar);
  for (const aclDataType dtype : numericExcept({kBool})) {
    expectResult(op, {blank(dtype, {2, 35}), HostScalar(dtype, {7, -3})}, full(dtype, {2, 35}, {7, -3}));
  }
  expectResults({
      {"rank 0", op, {blank(kF32, {}), -0.0}, f32({-0.0}, {})},
      {"truncates", op, {any(kI32), -2.9}, i32({-2})},
      {"reaches F16 in one rounding", op, {any(kF16), 1 + 0x1p-11 + 0x1p-30}, f16({1 + 0x1p-10})},
      {"true is 1", op, {any(kBool), 256}, bools({1})},
      {"a tiny value is true", op, {bools({0}), 1e-20}, bools({1})},
      {"and so is NaN", op, {bools({0}), kNaN}, bools({1})},
  });
}

TEST(FillScalar, RefusesDTypes) {
  const Op op = OP(InplaceFillScalar);
  expectOnly(kCore, op, [](auto t) { return Args{any(t), 1}; });
  expectOnly(kCore, op, [](auto t) { return Args{any(kC64), HostScalar(t, 1)}; });
  expectRefusal(op, {any(kF32), HostScalar(kC64, 1)}, kInvalid, {"value", "COMPLEX64"});
  expectRefusal(op, {any(kE4M3), 1}, kInvalid, {"selfRef", "E4M3"});
}

TEST(Zero, Values) {
  for (const aclDataType dtype : kAll) expectResult(OP(InplaceZero), {blank(dtype, {2, 35})}, full(dtype, {2, 35}, 0));
  for (const aclDataType dtype : kFloat8) expectResult(OP(InplaceZero), {blank(dtype, {3})}, full(dtype, {3}, 0));
  expectResult(OP(InplaceZero), {f32({kNaN, -kInf, -0.0})}, f32({0, 0, 0}), "whatever was there");
  expectRefusal(OP(InplaceZero), {any(kC32)}, kInvalid, {"selfRef", "COMPLEX32"});
}

}  // namespace
}  // namespace foothill::test::elementwise
