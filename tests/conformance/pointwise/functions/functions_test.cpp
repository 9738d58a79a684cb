#include "tests/conformance/pointwise/functions/rows.h"

namespace foothill::test {
namespace {

TEST(Exponentials, Rows) {
  expectBothForms(
      BOTH_FORMS(Exp),
      {f32({1, 88.5, -100, 0, 89, -kInf, kNaN}), f32({2.71828183, 2.72308783e+38, 3.72007598e-44, 1, kInf, 0, kNaN})},
      ulps(2));
  expectBothForms(BOTH_FORMS(Exp2), {f32({10, -149, 128}), f32({1024, 1.40129846e-45, kInf})}, ulps(0));
  expectBothForms(BOTH_FORMS(Expm1),
                  {f32({9.31322575e-10, 1, -0.0, -kInf}), f32({9.31322575e-10, 1.71828183, -0.0, -1})}, ulps(1));
  expectBothForms(BOTH_FORMS(Log), {f32({2, 1, 0, -1}), f32({0.693147181, 0, -kInf, kNaN})}, ulps(1));
  expectBothForms(BOTH_FORMS(Log2), {f32({1024, 1.40129846e-45}), f32({10, -149})}, ulps(0));
  expectBothForms(BOTH_FORMS(Log10), {f32({1000, kInf}), f32({3, kInf})}, ulps(1));
  expectBothForms(BOTH_FORMS(Log1p),
                  {f32({9.31322575e-10, 1.70141183e+38, -0.0, -1}), f32({9.31322574e-10, 88.0296919, -0.0, -kInf})},
                  ulps(1));
  expectRow(OP(Exp), {bools({0, 1}), f64({1, 2.718281828459045})}, ulps(1), "integers take the width of out");
  expectRow(OP(Log), {c64({{-1, 0}, {0, 1}}), c64({{0, 3.14159265}, {0, 1.57079633}})}, ulps(1));
}

TEST(CircularFunctions, Rows) {
  expectBothForms(
      BOTH_FORMS(Sin),
      {f32({1, 131071, 1.2676506e+30, -0.0, kInf}), f32({0.841470985, -0.575241684, -0.872183605, -0.0, kNaN})},
      ulps(1));
  expectBothForms(BOTH_FORMS(Cos), {f32({1, 131071, 0}), f32({0.540302306, -0.817983499, 1})}, ulps(1));
  expectBothForms(BOTH_FORMS(Tan), {f32({1.5, -0.0}), f32({14.1014199, -0.0})}, ulps(1));
  expectBothForms(BOTH_FORMS(Asin), {f32({1, -0.0, 2}), f32({1.57079633, -0.0, kNaN})}, ulps(1));
  expectBothForms(BOTH_FORMS(Acos), {f32({-1, 1}), f32({3.14159265, 0})}, ulps(1));
  expectBothForms(BOTH_FORMS(Atan), {f32({1, kInf, -0.0}), f32({0.785398163, 1.57079633, -0.0})}, ulps(1));
  expectBothForms(BOTH_FORMS(Sinc), {f32({0, 0.5}), f32({1, 0.636619772})}, ulps(2));
  expectBothForms(BOTH_FORMS(Atan2), {f32({1, -0.0}), f32({0, -1}), f32({1.57079633, -3.14159265})}, ulps(1));
}

// Some libraries choose one method for a whole vector, by its largest element.
TEST(CircularFunctions, IgnoreTheirNeighbours) {
  HostTensor angles = counting(kF32, {512});
  for (size_t place = 0; place < angles.size(); ++place) angles.set(place, angles.get(place).re * 0.23L);
  for (const Op& op : {OP(Sin), OP(Cos), OP(Tan)}) {
    HostTensor mixed = angles;
    HostTensor alone = run(op, {angles, blank(kF32, angles.shape)});
    for (size_t place = 0; place < angles.size(); place += 4) {
      mixed.set(place, kInf);
      alone.set(place, kNaN);
    }
    expectRowIn(kDense, op, {mixed, alone});
  }
}

TEST(HyperbolicFunctions, Rows) {
  expectBothForms(BOTH_FORMS(Sinh),
                  {f32({9.31322575e-10, -89, -0.0, 90}), f32({9.31322575e-10, -2.24480641e+38, -0.0, kInf})}, ulps(4));
  expectBothForms(BOTH_FORMS(Cosh), {f32({1, -89, 0}), f32({1.54308063, 2.24480641e+38, 1})}, ulps(4));
  expectBothForms(BOTH_FORMS(Tanh),
                  {f32({7.17464814e-43, 0.5, -0.0, -kInf, kNaN}), f32({7.17464814e-43, 0.462117157, -0.0, -1, kNaN})},
                  ulps(3));
  expectBothForms(BOTH_FORMS(Asinh),
                  {f32({9.31322575e-10, -1.70141183e+38, -0.0}), f32({9.31322575e-10, -88.7228391, -0.0})}, ulps(4));
  expectBothForms(BOTH_FORMS(Acosh),
                  {f32({2, 1.70141183e+38, 1, -1.09951163e+12}), f32({1.3169579, 88.7228391, 0, kNaN})}, ulps(4));
  expectBothForms(BOTH_FORMS(Atanh), {f32({0.5, -0.0, 1, 2}), f32({0.549306144, -0.0, kInf, kNaN})}, ulps(4));
}

TEST(SpecialFunctions, Rows) {
  expectBothForms(BOTH_FORMS(Erf), {f32({0.5, -0.0, kInf}), f32({0.520499878, -0.0, 1})}, ulps(1));
  expectBothForms(BOTH_FORMS(Erfc), {f32({9, -kInf}), f32({4.13703175e-37, 2})}, ulps(3));
  expectBothForms(BOTH_FORMS(Erfinv), {f32({0.5, -1, -0.0, 2}), f32({0.476936276, -kInf, -0.0, kNaN})}, ulps(4));
  expectElementwiseRow(OP(Lgamma), {f32({5, 0.5, 1, -1}), f32({3.17805383, 0.572364943, 0, kInf})}, ulps(1));
  expectElementwiseRow(OP(Digamma), {f32({1, 0, -1}), f32({-0.577215665, -kInf, kNaN})}, ulps(8));
  expectRow(OP(Logit), {f32({0.5, 1, 2}), -1.0, f32({0, kInf, kNaN})});
  expectRow(OP(Logit), {f32({0, 1}), 0.25, f32({-1.09861229, 1.09861229})}, ulps(2));
  expectRow(OP(LogitGrad), {f32({0.5, 0.125}), f32({2, 2}), 0.25, f32({8, 0})});
}

TEST(Powers, Rows) {
  expectBothForms(BOTH_FORMS(Reciprocal), {f16({4, -0.0}), f16({0.25, -kInf})});
  expectBothForms(BOTH_FORMS(Rsqrt), {bf16({4, 0, -1}), bf16({0.5, kInf, kNaN})});
  expectBothForms(BOTH_FORMS(PowTensorTensor), {f32({-2, -2, kNaN, 1}), f32({3, 0.5, 0, kNaN}), f32({-8, kNaN, 1, 1})});
  expectElementwiseRow(OP(PowTensorTensor),
                       {i64({3, -1, 2, 0}), i64({39, -3, -1, -1}), i64({4052555153018976267, -1, 0, 0})});
  expectBothForms(BOTH_FORMS(PowTensorScalar), {f16({-3, 40}), 3.0, f16({-27, 64000})});
  expectRow(OP(PowTensorScalar), {i8({2, -1}), 256, i8({0, 1})}, "the exponent does not wrap");
  expectRow(OP(PowScalarTensor), {0.5F, f32({1, 3}), f32({0.5, 0.125})});
  expectRow(OP(Square), {i32({-3, 65536}), i32({9, 0})});
  expectRow(OP(LogAddExp), {f32({1000, -kInf, kInf}), f32({1000, -kInf, 0}), f32({1000.693147, -kInf, kInf})}, ulps(1));
  expectRow(OP(LogAddExp2), {f32({1000, 3}), f32({1000, -kInf}), f32({1001, 3})}, ulps(1));
  expectBothForms(BOTH_FORMS(XLogYTensor), {f32({0, 0, 2}), f32({-1, kNaN, 0}), f32({0, kNaN, -kInf})});
  expectBothForms(BOTH_FORMS(XLogYScalarOther), {f32({0, 2}), 2, f32({0, 1.38629436})}, ulps(1));
  expectRow(OP(XLogYScalarSelf), {2, i32({1, 2}), f32({0, 1.38629436})}, ulps(1));
  expectRow(OP(Xlog1py), {f32({0, 2}), f32({-1, 1}), f32({0, 1.38629436})}, ulps(1));
}

TEST(ComplexParts, Rows) {
  expectElementwiseRow(OP(Abs), {c64({{3, -4}, {0x3p100, 0x4p100}, {kNaN, kInf}, 0}), f32({5, 0x5p100, kInf, 0})});
  expectElementwiseRow(OP(Real), {c128({{1, 2}, {3, 4}}), f64({1, 3})});
  expectElementwiseRow(OP(Complex), {f32({1, 2}), f32({3, kInf}), c64({{1, 3}, {2, kInf}})});
  expectRow(OP(Polar), {f32({2}), f32({1}), c64({{1.08060461, 1.68294197}})}, ulps(2));
  expectRow(OP(AngleV2), {f32({-2, 2, kNaN}), f32({3.14159265, 0, kNaN})});
  expectRow(OP(Sign), {c64({{0, -3}, 0}), c64({{0, -1}, 0})});
}

TEST(Functions, Refusals) {
  expectRefusal(OP(InplaceExp), {any(kI64)}, kInvalid, {"selfRef", "INT64"});
  expectRefusal(OP(Exp), {blank(kF32, {2}), blank(kF32, {3})}, kInvalid, {"[2]", "[3]"});
  expectRefusal(OP(Erf), {any(kC64), any(kC64)}, kInvalid, {"COMPLEX64"});
  expectRefusal(OP(PowTensorScalar), {any(kI32), -1, any(kI32)}, kInvalid, {"exponent", "-1"});
  expectRefusal(OP(Complex), {any(kF32), any(kF64), any(kC128)}, kInvalid, {"imag"});
}

TEST(Chip910BFunctions, TakeOnlyItsDTypes) {
  expectOnly({kF16, kBF16, kF32}, OP(Silu), [](auto t) { return Args{any(t), any(t)}; });
  expectRefusal(OP(Gcd), {any(kI8), any(kI8), any(kI8)}, kInvalid, {"INT8"});
  expectRefusal(OP(Trunc), {any(kI32), any(kI32)}, kInvalid, {"INT32"});
}

TEST(Chip950Functions, TakeOnlyItsDTypes) {
  expectAccepted(OP(Gcd), {any(kI8), any(kI8), any(kI8)});
  expectAccepted(OP(Trunc), {any(kI32), any(kI32)});
  expectRefusal(OP(Tanh), {any(kF64), any(kF64)}, kInvalid, {"DOUBLE"});
}

}  // namespace
}  // namespace foothill::test
