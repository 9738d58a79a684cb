
#include <cmath>

#include "tests/support/harness.h"
#include "tests/support/model.h"

namespace foothill::test {
namespace {

constexpr std::array kAddcmulDTypes{kU8, kI8, kI16, kI32, kI64, kU16, kU32, kU64, kF16, kBF16, kF32, kF64};

ResultRow addcmulRow(const char* why, const HostTensor& self, const HostTensor& tensor1, const HostTensor& tensor2,
                     const HostScalar& value, const HostTensor& want) {
  return {why, OP(Addcmul), {self, tensor1, tensor2, value, blank(want.dtype, want.shape)}, want};
}

TEST(Addcmul, ComputesInEveryDType) {
  for (const aclDataType dtype : kAddcmulDTypes) {
    const TensorLiteral of{dtype};
    expectElementwiseResults({
        addcmulRow("", of({1, 2, 3}), of({4, 5, 0}), of({2, 7, 9}), 3, of({25, 107, 3})),
        {"", OP(InplaceAddcmul), {of({1, 2, 3}), of({4, 5, 0}), of({2, 7, 9}), 3.0F}, of({25, 107, 3})},
    });
  }
}

TEST(Addcmul, WrapsIntegers) {
  expectElementwiseResults({
      addcmulRow("2.5 acts as 2", i32({1}), i32({2}), i32({3}), 2.5, i32({13})),
      addcmulRow("-2.5 acts as -2", i64({1}), i64({2}), i64({3}), -2.5F, i64({-11})),
      addcmulRow("300 acts as 44", i8({1}), i8({1}), i8({1}), 300, i8({45})),
      addcmulRow("NaN acts as 0", i32({1}), i32({2}), i32({3}), kNaN, i32({1})),
      addcmulRow("before it is widened", i8({100}), i8({10}), i8({10}), 1, i32({-56})),
      addcmulRow("U16", u16({0}), u16({65535}), u16({65535}), 2, u16({2})),
      addcmulRow("U64", u64({UINT64_MAX}), u64({1}), u64({1}), -1, u64({UINT64_MAX - 1})),
      addcmulRow("I64", i64({INT64_MAX}), i64({1}), i64({1}), true, i64({INT64_MIN})),
  });
}

TEST(Addcmul, RoundsTheProductThenFusesTheRest) {
  constexpr double kJustOverOne = 1 + 0x1p-12;
  constexpr double kItsRoundedSquare = 1 + 0x1p-11;
  expectElementwiseResults({
      addcmulRow("x * y comes first", f32({0}), f32({1e30}), f32({1e30}), 1e-30, f32({kInf})),
      addcmulRow("x * y is rounded", f32({-kItsRoundedSquare}), f32({kJustOverOne}), f32({kJustOverOne}), 1, f32({0})),
      addcmulRow("its product with value is not", f32({-kItsRoundedSquare}), f32({kJustOverOne}), f32({1}),
                 kJustOverOne, f32({0x1p-24})),
      // The exact sum lies just under a tie, by less than F64 can hold.
      addcmulRow("the sum is rounded once", f32({1 + 0x1p-23}), f32({0x1p-24 * (1 + 0x1p-23)}), f32({1}), 1 - 0x1p-23,
                 f32({1 + 0x1p-23})),
      addcmulRow("nor does it overflow", f32({-0x1p127}), f32({0x1p127}), f32({1}), 2, f32({0x1p127})),
      addcmulRow("F64 rounds each step", f64({-(1 + 0x1p-26)}), f64({1 + 0x1p-27}), f64({1}), 1 + 0x1p-27, f64({0})),
      addcmulRow("F16 works in F32", f16({-2048, 0}), f16({3, 512}), f16({683, 512}), 0.125, f16({-1792, 32768})),
      addcmulRow("F16 keeps the product's bits", f16({-2048}), f16({3}), f16({683}), 1, f16({1})),
      addcmulRow("BF16 too", bf16({-256}), bf16({7}), bf16({37}), 1, bf16({3})),
      addcmulRow("then rounds to 16 bits", f16({2048}), f16({1}), f16({1}), 1, f32({2048})),
      addcmulRow("value 0 keeps NaN", f32({1}), f32({kInf}), f32({1}), 0, f32({kNaN})),
      addcmulRow("signed zeros", f32({-0.0, -0.0}), f32({0, 0}), f32({-1, 1}), 1, f32({-0.0, 0})),
  });
}

TEST(Addcmul, KeepsValueInF32OnlyForA16BitSelf) {
  expectElementwiseResults({
      addcmulRow("an integer value is rounded to F16", f16({0}), f16({3}), f16({1}), 2049, f16({6144})),
      addcmulRow("a floating one is not", f16({0}), f16({3}), f16({1}), 2049.0, f16({6148})),
      addcmulRow("unless self is no 16-bit float", i8({0}), f16({3}), f16({1}), 2049.0, f16({6144})),
      addcmulRow("BF16", bf16({0}), bf16({3}), bf16({1}), 257.0F, bf16({772})),
      addcmulRow("BF16, integer", bf16({0}), bf16({3}), bf16({1}), 257, bf16({768})),
      addcmulRow("F64 keeps all of it", f16({0}), f64({1}), f16({1}), 0.1, f64({0.1})),
      addcmulRow("value takes no part in promotion", f32({0}), f32({1}), f32({1}), 0.1, f64({0.1F})),
  });
}

TEST(Addcmul, BroadcastsThreeWays) {
  expectResults({
      addcmulRow("", i32({100, 200}, {2, 1, 1}), i32({1, 2}, {2, 1}), i32({3, 4}), 2,
                 i32({106, 108, 112, 116, 206, 208, 212, 216}, {2, 2, 2})),
      addcmulRow("rank 0, complex out", f32({1}, {}), f32({2}, {}), f32({3}, {}), 4, c64({25}, {})),
      {"", OP(InplaceAddcmul), {f32({1, 2, 3, 4}, {2, 2}), f32({2}, {}), i8({1, 10}), 1}, f32({3, 22, 5, 24}, {2, 2})},
  });
}

Number modelledAddcmul(aclDataType common, Number a, Number x, Number y, Number v) {
  if (isInteger(common) || common == kF64) {
    return model::sum(common, a, model::product(common, model::product(common, x, y), v));
  }
  const auto m = static_cast<float>(model::product(kF32, x, y).re);
  return model::cast(std::fma(m, static_cast<float>(v.re), static_cast<float>(a.re)), kF32, common);
}

void expectModelledAddcmul(const std::array<aclDataType, 3>& dtypes, const HostScalar& value) {
  const aclDataType common = model::promote(dtypes[0], model::promote(dtypes[1], dtypes[2]));
  constexpr int64_t kCount = 67;
  std::vector<HostTensor> inputs;
  for (const aclDataType dtype : dtypes) {
    const HostTensor& edges = model::edgeValues(dtype);
    const size_t step = 2 * inputs.size() + 1;
    HostTensor& input = inputs.emplace_back(blank(dtype, {kCount}));
    for (size_t i = 0; i < kCount; ++i) input.set(i, edges.get((i * step + step) % edges.size()));
  }
  if (common == model::kNone) {
    return expectRefusal(OP(Addcmul), {inputs[0], inputs[1], inputs[2], value, blank(kF64, {kCount})}, kInvalid,
                         {"UINT"});
  }
  const bool inF32 = (dtypes[0] == kF16 || dtypes[0] == kBF16) && isFloating(value.element.dtype) && common != kF64;
  const Number v = model::convertScalar(value, inF32 ? kF32 : common);
  HostTensor want = blank(isInteger(common) ? kI64 : kF64, {kCount});
  for (size_t i = 0; i < kCount; ++i) {
    const auto input = [&](size_t which) { return model::cast(inputs[which].get(i), dtypes[which], common); };
    want.set(i, modelledAddcmul(common, input(0), input(1), input(2), v));
  }
  expectResultIn(kDense, OP(Addcmul), {inputs[0], inputs[1], inputs[2], value, blank(want.dtype, {kCount})}, want);
}

TEST(Addcmul, FollowsThePromotionTable) {
  for (const aclDataType first : kAddcmulDTypes) {
    for (const aclDataType second : kAddcmulDTypes) {
      expectModelledAddcmul({first, second, second}, -1.1);
      expectModelledAddcmul({second, second, first}, 2049);
      expectModelledAddcmul({kI8, first, second}, 3.3F);
    }
  }
}

TEST(Addcmul, NeedsACastableOutput) {
  for (const aclDataType dtype : kAddcmulDTypes) {
    for (const aclDataType out : kNumeric) {
      const HostTensor two = tensorOf(dtype, {2});
      const Args args{two, two, two, 3, blank(out, {1})};
      if (model::canCast(dtype, out)) {
        expectResultIn(kDense, OP(Addcmul), args, tensorOf(out, {14}));
      } else {
        expectRefusal(OP(Addcmul), args, kInvalid, {"out", vendorNameOf(out), vendorNameOf(dtype)});
      }
    }
  }
}

TEST(Addcmul, RefusesPrivateFormats) {
  for (const aclFormat format :
       {ACL_FORMAT_NC1HWC0, ACL_FORMAT_NC1HWC0_C04, ACL_FORMAT_NDC1HWC0, ACL_FORMAT_FRACTAL_Z, ACL_FRACTAL_Z_3D,
        ACL_FORMAT_FRACTAL_NZ, ACL_FORMAT_FRACTAL_NZ_C0_2, ACL_FORMAT_FRACTAL_NZ_C0_4, ACL_FORMAT_FRACTAL_NZ_C0_8,
        ACL_FORMAT_FRACTAL_NZ_C0_16, ACL_FORMAT_FRACTAL_NZ_C0_32}) {
    const HostTensor one = f32({1});
    const DeviceTensor bad = upload(one).labelled(format);
    expectRefusals({
        {"", OP(Addcmul), {bad, one, one, 1, one}, kInvalid, {"self", "format", std::to_string(format)}},
        {"", OP(Addcmul), {one, bad, one, 1, one}, kInvalid, {"tensor1", "format"}},
        {"", OP(Addcmul), {one, one, bad, 1, one}, kInvalid, {"tensor2", "format"}},
        {"format before shape", OP(Addcmul), {f32({1, 2}), one, one, 1, bad}, kInvalid, {"out", "format"}},
        {"castability before format", OP(Addcmul), {bad, one, one, 1, i32({1})}, kInvalid, {"INT32"}},
        {"", OP(InplaceAddcmul), {bad, one, one, 1}, kInvalid, {"selfRef", "format"}},
    });
  }
  const auto labelled = [](aclFormat format) { return upload(f32({2})).labelled(format); };
  expectResult(OP(Addcmul),
               {labelled(ACL_FORMAT_NCHW), labelled(ACL_FORMAT_UNDEFINED), labelled(ACL_FORMAT_NCL), 1, f32({0})},
               f32({6}), "plain labels may differ");
}

TEST(Addcmul, RefusesWithAReason) {
  const HostTensor pair = f32({1, 2});
  const HostTensor none = blank(kF32, {0});
  const HostTensor rank9 = blank(kF32, Shape(9, 1));
  const Op op = OP(Addcmul);
  expectRefusals({
      {"", op, {nullptr, pair, pair, 1, pair}, kNull, {"self"}},
      {"", op, {pair, nullptr, pair, 1, pair}, kNull, {"tensor1"}},
      {"", op, {pair, pair, nullptr, 1, pair}, kNull, {"tensor2"}},
      {"", op, {pair, pair, pair, nullptr, pair}, kNull, {"value"}},
      {"null before dtype", op, {bools({1, 1}), pair, pair, 1, nullptr}, kNull, {"out"}},
      {"", OP(InplaceAddcmul), {nullptr, pair, pair, 1}, kNull, {"selfRef"}},
      {"", op, {bools({1, 1}), pair, pair, 1, pair}, kInvalid, {"self", "BOOL", "DOUBLE"}},
      {"", op, {pair, c64({1, 1}), pair, 1, c64({1, 1})}, kInvalid, {"tensor1", "COMPLEX64"}},
      {"", op, {pair, pair, e5m2({1, 1}), 1, pair}, kInvalid, {"tensor2", "FLOAT8_E5M2"}},
      {"", op, {pair, pair, pair, 1, e4m3({1, 1})}, kInvalid, {"out", "FLOAT8_E4M3FN"}},
      {"", op, {pair, pair, pair, 1, blank(kC32, {2})}, kInvalid, {"out", "COMPLEX32"}},
      {"", op, {pair, u16({1, 1}), pair, 1, pair}, kInvalid, {"tensor1", "UINT16", "FLOAT"}},
      {"", op, {pair, pair, pair, HostScalar(kC64, 1), pair}, kInvalid, {"value", "COMPLEX64"}},
      {"", op, {pair, pair, pair, HostScalar(kE5M2, 1), pair}, kInvalid, {"value", "FLOAT8_E5M2"}},
      {"", OP(InplaceAddcmul), {i32({1, 2}), pair, pair, 1}, kInvalid, {"selfRef", "INT32", "FLOAT"}},
      {"", op, {pair, pair, f32({1, 2, 3}), 1, pair}, kInvalid, {"tensor2", "[3]", "[2]"}},
      {"", op, {pair, blank(kF32, {3, 1}), pair, 1, pair}, kInvalid, {"out", "[2]", "[3, 2]"}},
      {"", OP(InplaceAddcmul), {f32({1}), pair, pair, 1}, kInvalid, {"selfRef", "[1]", "[2]"}},
      {"", op, {f32({1}), f32({1}), rank9, 1, rank9}, kInvalid, {"tensor2", "9", "8"}},
      {"value before empty", op, {none, none, none, HostScalar(kC128, 1), none}, kInvalid, {"value"}},
      {"shape before empty", op, {none, none, pair, 1, none}, kInvalid, {"tensor2", "[2]"}},
  });
}

}  // namespace
}  // namespace foothill::test
