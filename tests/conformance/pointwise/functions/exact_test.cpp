#include "tests/conformance/pointwise/functions/rows.h"

namespace foothill::test {
namespace {

TEST(Roundings, Rows) {
  const HostTensor x = f32({-2.5, -0.25, 0.5, 1.5, 8388607.5, kInf});
  expectBothForms(BOTH_FORMS(Floor), {x, f32({-3, -1, 0, 1, 8388607, kInf})});
  expectBothForms(BOTH_FORMS(Ceil), {x, f32({-2, -0.0, 1, 2, 8388608, kInf})});
  expectBothForms(BOTH_FORMS(Trunc), {x, f32({-2, -0.0, 0, 1, 8388607, kInf})});
  expectBothForms(BOTH_FORMS(Round), {x, f32({-2, -0.0, 0, 2, 8388608, kInf})});
  expectBothForms(BOTH_FORMS(Frac), {x, f32({-0.5, -0.25, 0.5, 0.5, 0.5, kNaN})});
  expectBothForms(BOTH_FORMS(RoundDecimals), {f32({1.125, 3e38}), 2, f32({1.12, 3e38})});
  expectRow(OP(RoundDecimals), {i32({25, 35, 16777219}), -1, i32({20, 40, 16777220})});
  expectRow(OP(RoundDecimals), {i64({INT64_MAX - 3, -15, -25, -26}), -1, i64({INT64_MAX - 7, -20, -20, -30})});
  expectRow(OP(RoundDecimals), {u64({UINT64_MAX - 20, 150, 151}), -2, u64({UINT64_MAX - 15, 200, 200})});
  expectRow(OP(RoundDecimals), {i8({-128, 127}), INT64_MIN, i8({0, 0})});
  expectRow(OP(RoundDecimals), {f32({7, -kInf}), INT64_MIN, f32({0, -kInf})});
  expectElementwiseRow(OP(Abs), {i8({-128, -3, 3}), i8({-128, 3, 3})});
  expectElementwiseRow(OP(Sign), {f16({-3, 0, 0.5, kNaN}), f16({-1, 0, 1, 0})});
  expectElementwiseRow(OP(Signbit), {bf16({-0.0, 0, -kInf}), bools({1, 0, 1})});
}

TEST(Remainders, Rows) {
  const HostTensor a = i64({7, -7, 7, -7, INT64_MIN});
  const HostTensor b = i64({2, 2, -2, 0, -1});
  expectBothForms(BOTH_FORMS(FloorDivide), {a, b, i64({3, -4, -4, 0, INT64_MIN})});
  expectBothForms(BOTH_FORMS(DivMod), {a, b, 1, i64({3, -3, -3, 0, INT64_MIN})});
  expectBothForms(BOTH_FORMS(FmodTensor), {a, b, i64({1, -1, 1, 0, 0})});
  expectBothForms(BOTH_FORMS(RemainderTensorTensor), {a, b, i64({1, 1, -1, 0, 0})});
  // As an F32, 0.1 is a little more than that.
  expectBothForms(BOTH_FORMS(FloorDivides), {f32({1, -0.0}), 0.1, f32({9, -0.0})});
  expectBothForms(BOTH_FORMS(DivMods), {i8({-7, 7}), 2, 2, i8({-4, 3})});
  expectBothForms(BOTH_FORMS(FmodScalar), {f32({0x1p100, -5}), 3, f32({1, -2})});
  expectBothForms(BOTH_FORMS(RemainderTensorScalar), {f16({5.5, -5.5}), -2, f16({-0.5, -1.5})});
  expectRow(OP(RemainderScalarTensor), {7, i32({4, -4}), i32({3, -1})});
  expectElementwiseRow(OP(Gcd), {i32({12, -12, 0}), i32({18, 0, 0}), i32({6, 12, 0})});
  expectBothForms(BOTH_FORMS(DivMod), {c64({{2, 4}}), c64({2}), 0, c64({{1, 2}})});
  expectBothForms(BOTH_FORMS(DivMods), {c64({{2, 4}}), 2, 0, c64({{1, 2}})});
  expectRefusal(OP(DivMod), {c64({1}), c64({1}), 1, c64({1})}, kInvalid, {"self", "COMPLEX64"});
  expectRefusal(OP(DivMod), {a, b, 3, a}, kInvalid, {"mode", "3"});
}

TEST(Limits, Rows) {
  const HostTensor x = f32({-5, 0.5, 5, kNaN});
  expectElementwiseRow(OP(Clamp), {x, -1, 1, f32({-1, 0.5, 1, kNaN})});
  expectRow(OP(Clamp), {x, 2, 1, f32({1, 1, 1, kNaN})}, "the upper limit wins");
  expectRow(OP(Clamp), {i8({-100, 100}), -1000, 300, i8({-100, 100})}, "limits do not wrap");
  expectRow(OP(Clamp), {i64({INT64_MAX - 1, -4}), 0.0, kInf, i64({INT64_MAX - 1, 0})}, "integers keep every bit");
  expectRow(OP(Clamp), {i32({0, 3}), 0.5, nullptr, f32({0.5, 3})});
  expectRow(OP(ClampMin), {x, 0, f32({0, 0.5, 5, kNaN})});
  expectBothForms(BOTH_FORMS(ClampMax), {x, 0, f32({-5, 0, 0, kNaN})});
  expectBothForms(BOTH_FORMS(Hardtanh), {x, 0, 2, f32({0, 0.5, 2, kNaN})});
  expectRow(OP(ClampTensor), {x, f32({0}), f32({1, 0.25, kNaN, 1}), f32({0, 0.25, kNaN, kNaN})});
  expectBothForms(BOTH_FORMS(ClampMinTensor), {u8({1, 200}), u8({2, 100}), u8({2, 200})});
  expectBothForms(BOTH_FORMS(ClampMaxTensor), {i16({1, -200}), i16({-2, 100}), i16({-2, -200})});
  expectElementwiseRow(OP(Maximum), {f16({1, kNaN, 1, -0.0}), f16({2, 1, kNaN, 0}), f16({2, kNaN, kNaN, -0.0})});
  expectElementwiseRow(OP(Minimum), {u64({UINT64_MAX, 1}), u64({2, 2}), u64({2, 1})});
  expectRefusal(OP(Clamp), {x, nullptr, nullptr, x}, kInvalid, {"clipValueMin", "clipValueMax"});
  expectRefusal(OP(ClampTensor), {x, nullptr, nullptr, x}, kInvalid, {"clipValueMin", "clipValueMax"});
}

TEST(Bits, Rows) {
  const HostTensor a = i8({12, -1});
  const HostTensor b = i8({10, 10});
  expectBothForms(BOTH_FORMS(BitwiseAndTensor), {a, b, i8({8, 10})});
  expectBothForms(BOTH_FORMS(BitwiseAndTensorOut), {a, b, i8({8, 10})});
  expectBothForms(BOTH_FORMS(BitwiseAndScalar), {a, 10, i8({8, 10})});
  expectBothForms(BOTH_FORMS(BitwiseOrTensor), {a, b, i8({14, -1})});
  expectBothForms(BOTH_FORMS(BitwiseOrScalar), {a, 10, i8({14, -1})});
  expectBothForms(BOTH_FORMS(BitwiseXorTensor), {a, b, i8({6, -11})});
  expectBothForms(BOTH_FORMS(BitwiseXorScalar), {a, 10, i8({6, -11})});
  expectElementwiseRow(OP(BitwiseNot), {u64({0, 5}), u64({UINT64_MAX, UINT64_MAX - 5})});
  expectElementwiseRow(OP(LeftShift), {u16({1, 1, 3}), u16({15, 16, 65535}), u16({32768, 0, 0})});
  expectElementwiseRow(OP(LeftShifts), {i32({1, -1}), 31, i32({INT32_MIN, INT32_MIN})});
  expectElementwiseRow(OP(RightShift), {i64({-8, -8, 8}), i64({1, 64, -1}), i64({-4, -1, 0})});
  expectElementwiseRow(OP(RightShift), {u32({UINT32_MAX, 8}), u32({31, 32}), u32({1, 0})});
  expectRefusal(OP(BitwiseAndScalar), {a, 1.5, a}, kInvalid, {"other", "DOUBLE"});
}

TEST(Truths, Rows) {
  const HostTensor a = f32({0, -0.0, kNaN, 0.5});
  const HostTensor b = i32({0, 256, 0, -1});
  expectBothForms(BOTH_FORMS(LogicalAnd), {a, b, f32({0, 0, 0, 1})});
  expectBothForms(BOTH_FORMS(LogicalOr), {a, b, f32({0, 1, 1, 1})});
  expectElementwiseRow(OP(LogicalXor), {a, b, bools({0, 1, 1, 0})});
  expectBothForms(BOTH_FORMS(LogicalNot), {a, f32({1, 1, 0, 0})});
  const HostTensor anyByte = fromBits(kBool, std::vector<uint8_t>{2, 0});
  expectElementwiseRow(OP(BitwiseAndTensor), {anyByte, bools({1, 1}), bools({1, 0})}, "any non-zero byte is true");

  const HostTensor x = f16({65504, kInf, -kInf, kNaN});
  expectElementwiseRow(OP(IsFinite), {x, bools({1, 0, 0, 0})});
  expectRow(OP(IsInf), {x, bools({0, 1, 1, 0})});
  expectRow(OP(IsPosInf), {x, bools({0, 1, 0, 0})});
  expectRow(OP(IsNegInf), {x, bools({0, 0, 1, 0})});
  expectRow(OP(IsClose), {x, f16({60000, kInf, kInf, kNaN}), 0.1, 0.0, true, bools({1, 1, 0, 1})});
  expectRefusal(OP(IsClose), {x, x, -1.0, 0.0, true, blank(kBool, {4})}, kInvalid, {"rtol", "-1"});
  expectBothForms(BOTH_FORMS(NanToNum), {x, 1.0F, 2.0F, 3.0F, f16({65504, 2, 3, 1})});
  expectRow(OP(InplaceMaskedFillTensor), {becomes(f16({1, 2}), f16({1, -kInf})), bools({0, 1}), f32({-kInf}, {})});
  expectRefusal(OP(InplaceMaskedFillTensor), {x, any(kBool), x}, kInvalid, {"value"});
}

TEST(ReversedSums, Rows) {
  expectRow(OP(Rsub), {i32({1, 2}), i32({10}), 3, i32({7, 4})});
  expectRow(OP(Rsubs), {f16({1, 0}), 1.0, 1, f16({0, 1})});
  expectRow(OP(AddV3), {0.5, i32({1, 2}), 2, f32({2.5, 4.5})});
  expectRow(OP(InplaceAddV3), {1, becomes(f32({1, 2}), f32({3, 5})), 2});
  expectRefusal(OP(InplaceAddV3), {1, any(kU16), 2}, kInvalid, {"other", "UINT16"});
  expectBothForms(BOTH_FORMS(AddRelu), {f32({1, 1}), f32({1, -1}), 2, f32({3, 0})});
}

}  // namespace
}  // namespace foothill::test
