// A scalar outside the range of the tensor beside it keeps its value, or is refused.
#include "tests/support/harness.h"

namespace foothill::test {
namespace {

TEST(ScalarRange, AFillMustFit) {
  for (const HostScalar& value :
       {HostScalar(128), HostScalar(-129), HostScalar(128.0), HostScalar(kInf), HostScalar(kNaN)}) {
    expectRefusal(OP(InplaceFillScalar), {any(kI8), value}, kInvalid, {"value", "INT8"});
    expectRefusal(OP(InplaceMaskedFillScalar), {any(kI8), any(kBool), value}, kInvalid, {"value", "INT8"});
    expectRefusal(OP(InplaceThreshold), {any(kI8), 0, value}, kInvalid, {"value", "INT8"});
  }
  expectRefusal(OP(InplaceFillScalar), {any(kU8), -256}, kInvalid, {"value", "UINT8"});
  expectRefusal(OP(InplaceFillScalar), {any(kU8), -1.5}, kInvalid, {"value", "UINT8"});
  expectRefusal(OP(InplaceFillScalar), {any(kI64), 0x1p63}, kInvalid, {"value", "INT64"});
  expectResults({
      {"the least", OP(InplaceFillScalar), {any(kI8), -128.9}, i8({-128})},
      {"the greatest", OP(InplaceFillScalar), {any(kI64), INT64_MAX}, i64({INT64_MAX})},
      {"-1 is every bit", OP(InplaceFillScalar), {any(kU8), -1}, u8({255})},
      {"a float rounds to infinity", OP(InplaceMaskedFillScalar), {any(kF16), bools({1}), -1e9}, f16({-kInf})},
  });
}

void expectFillsToBeCast() {
  expectResults({
      {"an integer wraps", OP(InplaceFillScalar), {any(kI8), 32767}, i8({-1})},
      {"just past the greatest", OP(InplaceFillScalar), {any(kI32), int64_t{1} << 31}, i32({INT32_MIN})},
      {"a float is clamped", OP(InplaceFillScalar), {any(kI64), 0x1p63}, i64({INT64_MAX})},
      {"NaN gives 0", OP(InplaceFillScalar), {any(kI32), kNaN}, i32({0})},
  });
}
TEST(Chip910BScalarRange, AFillIsCast) { expectFillsToBeCast(); }
TEST(Chip950ScalarRange, AFillIsCast) { expectFillsToBeCast(); }

TEST(ScalarRange, LimitsKeepTheirValue) {
  const HostTensor x = i8({-100, 100});
  expectRow(OP(Threshold), {x, 300, 7, i8({7, 7})});
  expectRow(OP(Threshold), {u8({0, 255}), -1, 7, u8({0, 255})});
  expectRow(OP(Threshold), {x, kNaN, 7, x});
  expectRow(OP(ThresholdBackward), {i8({1, 1}), x, 300, i8({0, 0})});
  expectRow(OP(ThresholdBackward), {i8({1, 1}), x, -300, i8({1, 1})});
  expectRow(OP(ClampMax), {x, UINT64_MAX, x});
  expectRow(OP(ClampMin), {x, 300, i32({300, 300})});
  expectRefusal(OP(ClampMin), {x, 300, x}, kInvalid, {"clipValueMin", "300", "INT8"});
  expectRefusal(OP(InplaceClampMax), {any(kU8), -1}, kInvalid, {"clipValueMax", "-1", "UINT8"});
  expectRefusal(OP(InplaceHardtanh), {x, kNaN, 1}, kInvalid, {"clipValueMin"});
}

TEST(ScalarRange, DivisorsCountsAndPowersKeepTheirValue) {
  const HostTensor x = i8({-100, 100});
  expectRow(OP(FloorDivides), {x, 300, i8({-1, 0})});
  expectRow(OP(DivMods), {x, 300, 1, i8({0, 0})});
  expectRow(OP(FmodScalar), {x, 300, x});
  expectRow(OP(RemainderTensorScalar), {x, 300, i32({200, 100})});
  expectRow(OP(RemainderScalarTensor), {301, x, i8({-99, 1})});
  expectRow(OP(LeftShifts), {x, 256, i8({0, 0})});
  expectRow(OP(PowScalarTensor), {257, i8({-1, 0}), i8({0, 1})});
  expectRow(OP(PowTensorScalar), {i8({2, -1}), 256, i8({0, 1})});
  expectRefusal(OP(FloorDivides), {x, UINT64_MAX, x}, kInvalid, {"other", "INT64"});
  for (const Op& op : {OP(FloorDivides), OP(FmodScalar), OP(RemainderTensorScalar)}) {
    expectRefusal(op, {x, 0, x}, kInvalid, {"other is 0"});
  }
  expectRow(OP(FloorDivides), {f32({1}), 0, f32({kInf})});
}

TEST(ScalarRange, AFactorDoesNotOverflowBeforeTheResult) {
  expectRow(OP(Divs), {f32({0x1p-100, 0}), 0x1p-140, f32({0x1p40, 0})});
  expectRow(OP(Divs), {f32({0x1p100, kInf}), 0x1p200, f32({0x1p-100, kInf})});
  expectRow(OP(Addcmul), {f16({0, 0}), f16({0x1p-10, 0}), f16({1, 1}), 131072, f16({128, 0})});
  expectRow(OP(Addcdiv), {f16({0}), f16({1}), f16({1024}), 131072, f16({128})});
}

}  // namespace
}  // namespace foothill::test
