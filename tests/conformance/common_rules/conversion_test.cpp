// Conversions of elements, alone as Cast and folded into another operator's loads and stores.
#include <aclnnop/aclnn_cast.h>
#include <aclnnop/aclnn_le_scalar.h>
#include <aclnnop/aclnn_mul.h>

#include <cmath>

#include "tests/support/harness.h"
#include "tests/support/model.h"

namespace foothill::test {
namespace {

void expectCastIn(Layout layout, const HostTensor& from, const HostTensor& want) {
  expectResultIn(layout, OP(Cast), {from, want.dtype, blank(want.dtype, want.shape)}, want);
}

// Multiplying by one leaves only the conversion of the product.
void expectStoredAs(const HostTensor& from, const HostTensor& want) {
  expectResultIn(kDense, OP(Mul), {from, tensorOf(from.dtype, {1}, {}), blank(want.dtype, want.shape)}, want);
}

TEST(Conversion, GivesTheStatedValues) {
  const std::vector<std::pair<HostTensor, HostTensor>> rows{
      {i32({300, -129, -1}), i8({44, 127, -1})},
      {i8({-1}), u64({UINT64_MAX})},
      {f32({3e9, -3e9, kNaN, -2.9}), i32({INT32_MAX, INT32_MIN, 0, -2})},
      {f64({1e19, -kInf, kNaN}), i64({INT64_MAX, INT64_MIN, 0})},
      {f32({300.7, kInf, -kInf}), i8({44, -1, 0})},
      {f32({-1.5, 3e9 + 256}), u8({255, 0})},
      {f32({kNaN, -0.0, 0x1p-149}), bools({1, 0, 1})},
      {c64({{0, 1}, {0, -0.0}, {2, 0}}), bools({1, 0, 1})},
      {bools({0, 1, 2, 255}), f16({0, 1, 1, 1})},
      {f32({65519, 65520, 0x1p-25, 0x3p-25}), f16({65504, kInf, 0, 0x1p-23})},
      {f64({1 + 0x1p-8 + 0x1p-40}), bf16({1.0078125})},
      {f64({1 + 0x1p-11 + 0x1p-30}), f16({1})},
      {i64({0x4000004000000001}), f32({0x1p62 + 0x1p39})},
      {i32({0x40400001}), bf16({0x1p30})},
      {i32({70000}), f16({kInf})},
      {f32({-2}), c128({{-2, 0}})},
      {c128({{0.1, 1e300}}), c64({{0.1F, kInf}})},
      {c64({{-2.5, 7}}), i32({-2})},
  };
  for (const auto& [from, want] : rows) {
    expectEqual(model::cast(from, want.dtype), want, "the tests' own model");
    expectElementwiseResults({{"", OP(Cast), {from, want.dtype, blank(want.dtype, want.shape)}, want}});
  }
}

TEST(Conversion, JoinsEveryPairOfDTypes) {
  for (const aclDataType from : kNumeric) {
    for (const aclDataType to : kNumeric) {
      if (from == to) continue;
      const HostTensor& values = model::edgeValues(from);
      const HostTensor want = model::cast(values, to);
      expectCastIn(kDense, values.repeated(5), want.repeated(5));
      expectCastIn(kStrided, values, want);
    }
  }
}

TEST(Conversion, TakesEvery16BitFloatToEveryDType) {
  for (const aclDataType from : {kF16, kBF16}) {
    const HostTensor values = every16BitValue(from);
    for (const aclDataType to : kNumeric) {
      const HostTensor want = model::cast(values, to);
      expectCastIn(kDense, values, want);
      if (to != kU16 && to != kU32 && to != kU64) expectStoredAs(values, want);
      if (to == kF32 || to == kF64) {
        expectResultIn(kDense, OP(Mul), {values, tensorOf(to, {1}, {}), blank(to, want.shape)}, want, "as a load");
      }
    }
  }
}

// Every value of the 16-bit dtype, the tie above it, and that tie's two neighbours in F32 or F64.
HostTensor aroundEveryTie(aclDataType narrow, aclDataType wide) {
  const HostTensor values = every16BitValue(narrow);
  HostTensor points = blank(wide, {4 * 65536});
  const long double nudge = wide == kF32 ? 0x1p-12L : 0x1p-40L;
  long double step = 0;
  for (size_t i = 0; i < values.size(); ++i) {
    const long double value = values.get(i).re;
    const long double next = values.get((i + 1) % values.size()).re;
    if (std::isfinite(next)) step = next - value;  // The last finite value keeps the step before it.
    points.set(4 * i, value);
    points.set(4 * i + 1, value + step * (0.5L - nudge));
    points.set(4 * i + 2, value + step * 0.5L);
    points.set(4 * i + 3, value + step * (0.5L + nudge));
  }
  return points;
}

TEST(Conversion, RoundsAtEveryTieOf16BitFloats) {
  for (const aclDataType to : {kF16, kBF16}) {
    for (const aclDataType from : {kF32, kF64}) {
      const HostTensor points = aroundEveryTie(to, from);
      const HostTensor want = model::cast(points, to);
      expectCastIn(kDense, points, want);
      expectStoredAs(points, want);
    }
  }
}

TEST(Conversion, KeepsANaNWhosePayloadIsCutOff) {
  const HostTensor nans = fromBits(kF32, std::vector<uint32_t>{0x7F800001, 0xFF800001, 0x7FFFFFFF, 0xFFFFFFFF});
  const HostTensor wideNans = fromBits(kF64, std::vector<uint64_t>{0x7FF0000000000001, UINT64_MAX});
  for (const aclDataType to : {kF16, kBF16}) {
    expectCastIn(kDense, nans.repeated(32), full(to, {128}, kNaN));
    expectCastIn(kDense, wideNans.repeated(64), full(to, {128}, kNaN));
  }
}

TEST(Conversion, TakesEvery16BitIntegerTo16BitFloats) {
  for (const aclDataType from : {kI16, kU16}) {
    const HostTensor values = every16BitValue(from);
    for (const aclDataType to : {kF16, kBF16}) expectCastIn(kDense, values, model::cast(values, to));
  }
}

TEST(Conversion, WidensEvery16BitFloatInsideTheKernels) {
  for (const aclDataType dtype : {kF16, kBF16}) {
    const HostTensor values = every16BitValue(dtype);
    const Number factor = model::cast(1.1, kF64, dtype);
    HostTensor products = blank(dtype, values.shape);
    HostTensor atMost = blank(kBool, values.shape);
    for (size_t i = 0; i < values.size(); ++i) {
      products.set(i, model::product(dtype, values.get(i), factor));
      atMost.set(i, values.get(i).re <= -factor.re);
    }
    expectResultIn(kDense, OP(InplaceMul), {values, full(dtype, values.shape, factor)}, products);
    expectResultIn(kDense, OP(InplaceMuls), {values, HostScalar(dtype, factor)}, products);
    expectResultIn(kDense, OP(LeScalar), {values, -1.1, blank(kBool, values.shape)}, atMost);
  }
}

TEST(Conversion, TakesScalarsOfEveryDTypeAtTheirEdges) {
  for (const aclDataType from : {kBool, kI64, kU64, kF16, kBF16, kF32, kF64}) {
    const HostTensor& values = model::edgeValues(from);
    for (const aclDataType to : {kI8, kI64, kF32, kF64}) {
      if (model::promoteWithScalar(to, from) != to) continue;
      for (size_t i = 0; i < values.size(); ++i) {
        const HostScalar scalar(from, values.get(i));
        expectResultIn(kDense, OP(InplaceMuls), {tensorOf(to, {1}), scalar},
                       tensorOf(to, {model::convertScalar(scalar, to)}));
      }
    }
  }
}

}  // namespace
}  // namespace foothill::test
