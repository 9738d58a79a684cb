#include "tests/support/harness.h"
#include "tests/support/named.h"

namespace foothill::test {
namespace {

// The halves are {32, 64} and {3, -40}, and silu(x) is x from 32 on.
TEST(DequantSwigluQuant, OfVllmClampsHalvesUnlessTheLimitIsZero) {
  const Op& op = OP(DequantSwigluQuantV2OfVllm);
  const Named call{{"x", i32({64, 128, 6, -80}, {1, 4})},
                   {"weightScale", full(kF32, {4}, 0.5)},
                   {"quantScale", f32({32})},
                   {"activateLeft", true},
                   {"dstType", kI8},
                   {"activateDim", -1},
                   {"gluAlpha", 1.0},
                   {"yOut", i8({3, -80}, {1, 2})},
                   {"scaleOut", f32({0})}};
  expectRow(op, call);
  expectRow(op, call.with("swigluMode", 1));
  expectRow(op, call.with({{"swigluMode", 1}, {"clampLimit", 32.0}, {"yOut", i8({3, -32}, {1, 2})}}));
  expectRow(op, call.with({{"swigluMode", 1}, {"gluBias", 1.0}, {"yOut", i8({4, -78}, {1, 2})}}));
  const Named ofHalves = call.with("x", blank(kBF16, {1, 4}));
  expectAccepted(op, ofHalves);
  for (const aclDataType codes : {kE4M3, kE5M2, kHiF8}) {
    expectAccepted(op, call.with({{"dstType", codes}, {"yOut", blank(codes, {1, 2})}}));
  }
  expectAccepted(op, call.with({{"x", blank(kI32, {1, 128})},
                                {"weightScale", f32({1})},
                                {"activationScale", f32({1})},
                                {"bias", i32({1})},
                                {"quantOffset", f32({1})},
                                {"groupIndex", i64({1})},
                                {"yOut", blank(kI8, {1, 64})}}));
}

}  // namespace
}  // namespace foothill::test
