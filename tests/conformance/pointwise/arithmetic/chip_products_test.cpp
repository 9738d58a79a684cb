// What each chip refuses of Mul, Addcmul and LeScalar.

#include <algorithm>

#include "tests/support/harness.h"
#include "tests/support/model.h"

namespace foothill::test {
namespace {

void expectChipAccepts(bool accepted, const Op& op, const Args& args, aclDataType culprit) {
  if (accepted) return expectAccepted(op, args);
  expectRefusal(op, args, kInvalid, {aclrtGetSocName(), vendorNameOf(culprit)});
}

bool isAmong(aclDataType dtype, std::initializer_list<aclDataType> dtypes) {
  return std::find(dtypes.begin(), dtypes.end(), dtype) != dtypes.end();
}

void expectMulCastability(bool mulNeedsIt, bool mulsNeedsIt) {
  for (const aclDataType dtype : kCore12) {
    const HostTensor self = tensorOf(dtype, {1});
    for (const aclDataType out : kCore12) {
      const bool castable = model::canCast(dtype, out);
      expectChipAccepts(castable || !mulNeedsIt, OP(Mul), {self, self, blank(out, {1})}, out);
      expectChipAccepts(castable || !mulsNeedsIt, OP(Muls), {self, HostScalar(dtype, 1), blank(out, {1})}, out);
    }
  }
  expectChipAccepts(!mulsNeedsIt, OP(InplaceMuls), {i64({3}), 0.5}, kI64);
  expectChipAccepts(false, OP(InplaceMul), {i64({3}), f32({0.5})}, kI64);
}

void expectAddcmulDTypes() {
  for (const aclDataType dtype : kNumeric) {
    const HostTensor one = tensorOf(dtype, {1});
    const bool listed = isAmong(dtype, {kU8, kI8, kI32, kI64, kF16, kBF16, kF32, kF64});
    expectChipAccepts(listed, OP(InplaceAddcmul), {one, one, one, 1}, dtype);
    expectChipAccepts(listed, OP(Addcmul), {f32({1}), f32({1}), one, 1, f64({1})}, dtype);
    expectChipAccepts(dtype != kBool, OP(Addcmul), {i32({1}), i32({1}), i32({1}), 1, one}, dtype);
  }
}

void expectLeScalarDTypes(std::initializer_list<aclDataType> noInputs, std::initializer_list<aclDataType> noOutputs) {
  for (const aclDataType dtype : kNumeric) {
    const HostTensor one = tensorOf(dtype, {1});
    const bool isInput = !isAmong(dtype, noInputs);
    expectChipAccepts(isInput, OP(LeScalar), {one, HostScalar(dtype, 1), bools({0})}, dtype);
    expectChipAccepts(isInput, OP(LeScalar), {f32({1}), HostScalar(dtype, 1), bools({0})}, dtype);
    expectChipAccepts(!isAmong(dtype, noOutputs), OP(LeScalar), {f32({1}), 1, one}, dtype);
  }
}

void expectProducts(double threeTenths, double threeTimes2049) {
  expectResults({
      {"", OP(InplaceMuls), {f16({3}), 0.1}, f16({threeTenths})},
      {"", OP(Muls), {i32({16777217}), 1.0, f64({0})}, f64({16777216})},
      {"", OP(InplaceAddcmul), {f16({0}), f16({3}), f16({1}), 2049.0}, f16({threeTimes2049})},
  });
}

TEST(Chip910BFirstOperators, MulNeedsACastableOutputAndMulsDoesNot) { expectMulCastability(true, false); }
TEST(Chip950FirstOperators, MulsNeedsACastableOutputAndMulDoesNot) { expectMulCastability(false, true); }

TEST(Chip910BFirstOperators, AddcmulTakesNoI16OrWideInput) { expectAddcmulDTypes(); }
TEST(Chip950FirstOperators, AddcmulTakesNoI16OrWideInput) { expectAddcmulDTypes(); }

TEST(Chip910BFirstOperators, LeScalarTakesNoU32U64OrComplex) {
  expectLeScalarDTypes({kU32, kU64, kC64, kC128}, {kU32, kU64, kC64, kC128});
}

TEST(Chip950FirstOperators, LeScalarTakesNoU32OrComplexInput) { expectLeScalarDTypes({kU32, kC64, kC128}, {}); }

TEST(Chip910BFirstOperators, LeScalarMixesU16WithFewDTypes) {
  for (const aclDataType dtype : {kBool, kU8, kI8, kI16, kI32, kI64, kU16, kF16, kBF16, kF32, kF64}) {
    expectChipAccepts(dtype == kU16 || dtype == kF64, OP(LeScalar), {u16({1}), HostScalar(dtype, 1), bools({0})}, kU16);
    expectChipAccepts(dtype == kU16 || isFloating(dtype), OP(LeScalar), {tensorOf(dtype, {1}), uint16_t{1}, bools({0})},
                      kU16);
  }
}

TEST(Chip950FirstOperators, LeScalarMixesWideTensorsWithNoFloatingScalar) {
  expectChipAccepts(true, OP(LeScalar), {u16({1}), int64_t{1}, bools({0})}, kU16);
  expectChipAccepts(false, OP(LeScalar), {u16({1}), 1.0, bools({0})}, kU16);
  expectChipAccepts(false, OP(LeScalar), {u64({1}), 1.0F, bools({0})}, kU64);
}

TEST(Chip910BFirstOperators, RoundsScalarsAndStepsToF16) {
  expectProducts(0.2998046875, 6144);
  expectRow(OP(Addcdiv), {f16({-2048}), f16({683}), f16({1}), 3, f16({0})}, "2049 is rounded to 2048");
  // In F16 this is 1.
  constexpr double kOverOne = 1 + 0x1p-12;
  expectRow(OP(Adds), {f16({-1}), kOverOne, 1, f16({0})});
  expectRow(OP(Subs), {f16({1}), kOverOne, 1, f16({0})});
  expectRow(OP(Rsubs), {f16({1}), kOverOne, 1, f16({0})});
}
TEST(Chip950FirstOperators, ChangesNoProduct) { expectProducts(0.300048828125, 6148); }

}  // namespace
}  // namespace foothill::test
