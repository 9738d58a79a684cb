// What each chip refuses of this folder's operators, where it differs from the default.
#include "tests/conformance/pointwise/arithmetic/operators.h"

namespace foothill::test::elementwise {
namespace {

void expectComparable(std::initializer_list<Op> ops, const DTypes& inputs, const DTypes& outputs) {
  for (const Op& op : ops) {
    const auto other = [&](aclDataType t) {
      return op.parameters()[1].type == Parameter::Type::kTensor ? Arg(any(t)) : Arg(HostScalar(t, 1));
    };
    expectOnly(inputs, op, [&](auto t) { return Args{any(t), other(t), any(kBool)}; });
    expectOnly(outputs, op, [&](auto t) { return Args{any(kF32), other(kF32), any(t)}; });
  }
}

TEST(Chip910BElementwise, Comparisons) {
  const DTypes le = numericExcept({kU32, kU64, kC64, kC128});
  expectComparable({OP(LtScalar), OP(LtTensor)}, kReal, kReal);
  expectComparable({OP(LeTensor)}, le, le);
  expectComparable({OP(GtScalar), OP(GtTensor), OP(GeScalar), OP(GeTensor)}, kReal, kAll);
  expectComparable({OP(EqScalar), OP(EqTensor), OP(NeScalar), OP(NeTensor)}, kCore, kCore);

  expectAccepted(OP(InplaceLtScalar), {any(kF32), uint32_t{1}});
  expectRefusal(OP(InplaceGtScalar), {any(kF32), uint32_t{1}}, kInvalid, {"UINT32", "910B"});
  expectRefusal(OP(InplaceLtScalar), {any(kU32), 1}, kInvalid, {"UINT32", "910B"});
  expectRefusal(OP(InplaceGeTensor), {any(kU32), blank(kI64, {})}, kInvalid, {"UINT32", "910B"});
  expectAccepted(OP(InplaceEqTensor), {any(kF16), blank(kC64, {})});
}

TEST(Chip950Elementwise, Comparisons) {
  expectComparable({OP(LtScalar), OP(LtTensor), OP(GtScalar), OP(GtTensor), OP(GeScalar), OP(GeTensor)}, kReal, kAll);
  expectComparable({OP(LeTensor)}, numericExcept({kU32, kC64, kC128}), kAll);
  expectComparable({OP(EqScalar), OP(EqTensor), OP(NeScalar), OP(NeTensor)}, numericExcept({kU16, kU32}), kAll);

  expectAccepted(OP(InplaceGtScalar), {any(kU32), 1});
  expectAccepted(OP(InplaceGeTensor), {any(kU32), blank(kI64, {})});
  expectRefusal(OP(InplaceEqTensor), {any(kF16), blank(kC64, {})}, kInvalid, {"COMPLEX64", "950"});
}

TEST(Chip910BElementwise, Arithmetic) {
  expectOnly(kCore, OP(InplaceAdds), [](auto t) { return Args{any(kC64), HostScalar(t, 1), 1}; });
  expectOnly(kCore, OP(InplaceDiv), [](auto t) { return Args{any(t), any(t)}; });
  expectOnly(kCore, OP(InplaceDivs), [](auto t) { return Args{any(t), 2}; });
}

TEST(Chip950Elementwise, Arithmetic) {
  expectOnly(kAll, OP(InplaceAdds), [](auto t) { return Args{any(kC64), HostScalar(t, 1), 1}; });
  expectOnly(kInexact, OP(InplaceDiv), [](auto t) { return Args{any(t), any(t)}; });
  expectOnly(kInexact, OP(InplaceDivs), [](auto t) { return Args{any(t), 2}; });
  expectRefusal(OP(InplaceDivs), {any(kF32), HostScalar(kC64, 1)}, kInvalid, {"COMPLEX64", "950"});
}

TEST(Chip910BElementwise, Moves) {
  expectOnly(numericExcept({kU32, kU64}), OP(InplaceZero), [](auto t) { return Args{any(t)}; });
  for (const aclDataType dtype : {kE4M3, kE5M2, kHiF8, kC32, ACL_FLOAT4_E2M1, ACL_FLOAT4_E1M2}) {
    const Descriptor special{dtype, {2}};
    expectRefusal(OP(InplaceZero), {special}, kInvalid, {"selfRef", "910B"});
    expectRefusal(OP(Cast), {blank(kF16, {2}), dtype, special}, kInvalid, {"dtype", "910B"});
    expectRefusal(OP(Cast), {special, kF16, blank(kF16, {2})}, kInvalid, {"self", "910B"});
  }
  expectRefusal(OP(Cast), {blank(kI32, {2}), ACL_INT4, Descriptor{ACL_INT4, {2}}}, kInvalid, {"INT4", "910B"});
  expectAccepted(OP(InplaceCopy), {any(kE4M3), any(kE4M3)});
  expectRefusal(OP(InplaceCopy), {any(kF16), any(kE4M3)}, kInvalid, {"E4M3", "910B"});
  expectRefusal(OP(InplaceCopy), {any(kE4M3), any(kF16)}, kInvalid, {"E4M3", "910B"});
}

TEST(Chip950Elementwise, Moves) {
  expectOnly(numericExcept({kU32, kU64}), OP(InplaceZero), [](auto t) { return Args{any(t)}; });
  expectAccepted(OP(InplaceZero), {any(kHiF8)});
  expectAccepted(OP(InplaceCopy), {any(kF16), any(kE4M3)});
  expectAccepted(OP(Cast), {blank(kI32, {2}), ACL_INT4, Descriptor{ACL_INT4, {2}}});

  const DeviceTensor everyOther = upload(blank(kI32, {2}), kStrided);
  expectRefusal(OP(Cast), {everyOther, ACL_INT4, Descriptor{ACL_INT4, {2}}}, kInvalid, {"self", "contiguous", "950"});
}

TEST(Chip910BElementwise, IntegerAddcNeedsAnOperandInFull) {
  for (const Op& op : {OP(Addcmul), OP(Addcdiv)}) {
    const auto with = [](aclDataType dtype, const Shape& shape) {
      return Args{blank(dtype, shape), blank(dtype, {2, 1}), blank(dtype, {2}), 1, blank(dtype, {2, 2})};
    };
    expectAccepted(op, with(kF32, {1}));
    expectAccepted(op, with(kI64, {2, 2}));
    expectRefusal(op, with(kI64, {1}), kInvalid, {"all broadcast"});
  }
}

}  // namespace
}  // namespace foothill::test::elementwise
