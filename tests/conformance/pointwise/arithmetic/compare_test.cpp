// Lt, Le, Gt, Ge, Eq and Ne, against tensors and scalars.
#include "tests/conformance/pointwise/arithmetic/operators.h"

namespace foothill::test::elementwise {
namespace {

struct Relation {
  Op tensor;
  Op scalar;
  Op inplaceTensor;
  Op inplaceScalar;
  const DTypes& inputs;
  // The answer for each way in which self may stand to other.
  int less;
  int equal;
  int greater;
  int unordered;
};

const DTypes kEquatable = numericExcept({kU16});

#define FORMS(name) OP(name##Tensor), OP(name##Scalar), OP(Inplace##name##Tensor), OP(Inplace##name##Scalar)
const Relation kRelations[] = {
    {FORMS(Lt), kReal, 1, 0, 0, 0}, {FORMS(Le), kReal, 1, 1, 0, 0},      {FORMS(Gt), kReal, 0, 0, 1, 0},
    {FORMS(Ge), kReal, 0, 1, 1, 0}, {FORMS(Eq), kEquatable, 0, 1, 0, 0}, {FORMS(Ne), kEquatable, 1, 0, 1, 1},
};
#undef FORMS

// The least and the greatest value, or values beyond the reach of any narrower type.
std::pair<Number, Number> extremesOf(aclDataType dtype) {
  const int bits = 8 * static_cast<int>(sizeOf(dtype));
  if (categoryOf(dtype) == Category::kUnsigned) return {0, UINT64_MAX >> (64 - bits)};
  if (categoryOf(dtype) == Category::kSigned) return {INT64_MIN >> (64 - bits), INT64_MAX >> (64 - bits)};
  return {-kInf, kInf};
}

TEST(Compare, EveryRelationAndDType) {
  for (const Relation& r : kRelations) {
    for (const aclDataType dtype : r.inputs) {
      if (dtype == kBool) continue;
      const auto [least, most] = extremesOf(dtype);
      const HostTensor self = longRow(dtype, {least, 5, most});
      const std::vector<Number> answers{r.less, r.equal, r.greater};
      expectResultIn(kDense, r.tensor, {self, longRow(dtype, {most, 5, least}), blank(kBool, self.shape)},
                     longRow(kBool, answers));
      expectResultIn(kDense, r.inplaceScalar, {self, 5}, longRow(dtype, answers));
    }
  }
}

TEST(Compare, Edges) {
  constexpr int64_t kBig = int64_t{1} << 53;
  for (const Relation& r : kRelations) {
    const HostTensor untidy = fromBits(kBool, std::vector<uint8_t>{0, 2, 255});
    expectResult(r.inplaceTensor, {untidy, bools({1, 1, 0})}, bools({r.less, r.equal, r.greater}), "any byte is true");
    expectResult(r.inplaceScalar, {bools({0, 1}), true}, bools({r.less, r.equal}));
    for (const aclDataType dtype : {kF16, kBF16, kF32, kF64}) {
      expectResultIn(kDense, r.inplaceTensor,
                     {tensorOf(dtype, {kNaN, 1, kNaN, -0.0}), tensorOf(dtype, {1, kNaN, kNaN, 0})},
                     tensorOf(dtype, {r.unordered, r.unordered, r.unordered, r.equal}));
    }
    expectResult(r.scalar, {i64({kBig, kBig + 1}), kBig + 1, blank(kC64, {2})}, c64({r.less, r.equal}), "every bit");
    expectResult(r.tensor, {u8({255, 0}, {2, 1}), i8({-1, 0}), blank(kF16, {2, 2})},
                 f16({r.greater, r.greater, r.greater, r.equal}, {2, 2}), "U8 meets I8 in I16, and broadcasts");
  }
}

TEST(Compare, ComplexNumbersAreEqualInBothParts) {
  for (const aclDataType dtype : {kC64, kC128}) {
    const HostTensor self = longRow(dtype, {{1, 2}, {1, 3}, {0, 2}, {1, kNaN}});
    const HostTensor out = blank(kBool, self.shape);
    expectResult(OP(EqScalar), {self, HostScalar(kC128, {1, 2}), out}, longRow(kBool, {1, 0, 0, 0}));
    expectResult(OP(NeTensor), {self, c64({{1, 2}}), out}, longRow(kBool, {0, 1, 1, 1}));
  }
}

TEST(Compare, IntegersAreComparedByValue) {
  const struct {
    HostTensor ends;
    HostScalar beyond;
  } cases[] = {{i8({-128, 44, 127}), 300},
               {i8({-128, 127}), 128},
               {i8({-128, 127}), -129},
               {u8({0, 255}), -1},
               {u32({0, UINT32_MAX}), -1},
               {u64({0, UINT64_MAX}), -1},
               {i32({0, INT32_MAX}), int64_t{1} << 32},
               {i64({INT64_MIN, INT64_MAX}), uint64_t{1} << 63}};
  for (const Relation& r : kRelations) {
    for (const auto& [ends, beyond] : cases) {
      const bool isAbove = beyond.element.get(0).re > 0;
      const HostTensor single = beyond.element.reshaped({});
      const HostTensor want = full(kBool, ends.shape, isAbove ? r.less : r.greater);
      expectRowIn(kDense, r.scalar, {ends, beyond, want});
      expectRowIn(kDense, r.tensor, {ends, single, want});
      expectRowIn(kDense, r.tensor, {single, ends, full(kBool, ends.shape, isAbove ? r.greater : r.less)});
    }
    expectRowIn(kDense, r.tensor, {u64({4, 5, UINT64_MAX}), i8({5}, {}), bools({r.less, r.equal, r.greater})});
    expectRowIn(kDense, r.scalar, {i8({126, 127}), 127, bools({r.less, r.equal})});
    expectRowIn(kDense, r.scalar, {i8({-128, -127}), -128, bools({r.equal, r.greater})});
  }
}

TEST(LessScalar, IsTrueOfEqualsToo) { expectRow(OP(LessScalar), {f32({1, 2, 3}), 2, bools({1, 1, 0})}); }

TEST(Chip910BCompare, IntegersAreComparedByValue) {
  expectRow(OP(LeScalar), {i8({100}), 300, bools({1})});
  expectRow(OP(EqTensor), {i8({44}), i64({300}, {}), bools({0})});
}

TEST(Chip950Compare, AScalarOrRankZeroTensorWraps) {
  expectRow(OP(LeScalar), {i8({100, 44}), 300, bools({0, 1})});
  expectRow(OP(GtScalar), {u8({100}), -1, bools({0})});
  expectRow(OP(EqTensor), {i8({44}), i64({300}, {}), bools({1})});
  expectRow(OP(EqTensor), {i8({44}), i64({300}), bools({0})}, "rank 1 does not");
}

TEST(Compare, AScalarOrRankZeroTensorYieldsWithinItsCategory) {
  expectResults({
      {"a scalar is rounded", OP(NeScalar), {f16({2048}), 2049.0, any(kBool)}, bools({0})},
      {"a floating scalar gives F32", OP(LtScalar), {i32({16777216}), 16777217.0, any(kBool)}, bools({0})},
      {"rank 0 is rounded", OP(GeTensor), {f16({2048}), f32({2049}, {}), any(kBool)}, bools({1})},
      {"a higher category keeps F64", OP(LtTensor), {i32({16777216}), f64({16777217}, {}), any(kBool)}, bools({1})},
      {"or F16", OP(LeTensor), {i32({2049}), f16({2048}, {}), any(kBool)}, bools({1})},
      {"BOOL yields to it", OP(LtTensor), {bools({1}), i32({2}, {}), any(kBool)}, bools({1})},
      {"a Wide tensor takes it", OP(GtTensor), {u32({3}), i64({2}, {}), any(kBool)}, bools({1})},
      {"complex takes the tensor's width", OP(EqTensor), {f32({1}), c128({1 + 0x1p-40}, {}), any(kBool)}, bools({1})},
      {"but not an integer's", OP(EqTensor), {i32({1}), c128({1 + 0x1p-40}, {}), any(kBool)}, bools({0})},
  });
}

TEST(Compare, RefusesDTypes) {
  for (const Relation& r : kRelations) {
    expectOnly(r.inputs, r.inplaceTensor, [](auto t) { return Args{any(t), any(t)}; });
    expectOnly(r.inputs, r.inplaceScalar, [](auto t) { return Args{any(t), true}; });
    expectOnly(r.inputs, r.inplaceScalar, [](auto t) { return Args{any(kF32), HostScalar(t, 1)}; });
    expectOnly(kAll, r.tensor, [](auto t) { return Args{any(kF32), any(kF32), any(t)}; });
    expectRefusal(r.tensor, {any(kF32), any(kF32), any(kE5M2)}, kInvalid, {"out", "E5M2"});
    expectRefusal(r.inplaceTensor, {any(kU64), any(kI64)}, kInvalid, {"UINT64", "promote"});
    expectRefusal(r.inplaceTensor, {any(kU64), blank(kF32, {})}, kInvalid, {"UINT64", "promote"});
    expectRefusal(r.inplaceScalar, {any(kU64), 1.0F}, kInvalid, {"UINT64", "promote"});
  }
  expectRefusal(OP(InplaceLtScalar), {any(kU16), 1.0}, kInvalid, {"promote"}, "only LeScalar takes this");
}

TEST(Compare, AnEmptyTensorExcusesNothing) {
  const HostTensor none = blank(kF32, {0});
  for (const Relation& r : kRelations) {
    expectRefusal(r.tensor, {none, blank(kF32, {5}), blank(kBool, {5})}, kInvalid, {"other", "[5]"});
    expectRefusal(r.tensor, {none, none, blank(kBool, {5})}, kInvalid, {"out", "[5]"});
    expectRefusal(r.inplaceTensor, {blank(kF32, {5}), none}, kInvalid, {"other", "[0]"});
    expectRefusal(r.tensor, {none, blank(kE5M2, {0}), blank(kBool, {0})}, kInvalid, {"other", "E5M2"});
  }
}

}  // namespace
}  // namespace foothill::test::elementwise
