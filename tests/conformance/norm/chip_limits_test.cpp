// The chips' limits that relate two operands.
#include "tests/support/harness.h"
#include "tests/support/named.h"

namespace foothill::test {
namespace {

Args rmsNormOf(aclDataType dtype, aclDataType ofGamma) {
  return {blank(dtype, {1, 2}), blank(ofGamma, {2}), 0.5, blank(dtype, {1, 2}), blank(kF32, {1, 1})};
}

Args groupNormOf(aclDataType dtype, aclDataType ofGamma) {
  const HostTensor x = blank(dtype, {1, 2});
  return {x, blank(ofGamma, {2}), blank(ofGamma, {2}), 1, 0.5, x, blank(dtype, {1, 1}), blank(dtype, {1, 1})};
}

TEST(Chip910BNorms, GammaIsSingleOrLikeTheInput) {
  for (const auto& [op, with] : {std::pair(OP(RmsNorm), &rmsNormOf), std::pair(OP(GroupNormSilu), &groupNormOf)}) {
    for (const aclDataType dtype : {kF32, kF16, kBF16}) {
      expectAccepted(op, with(dtype, dtype));
      expectAccepted(op, with(dtype, kF32));
      expectRefusal(op, with(dtype, dtype == kF16 ? kBF16 : kF16), kInvalid, {"gamma", "since"});
    }
  }
}

TEST(Chip910BNorms, TheInputDecidesTheDTypesOfScalesAndZeroPoints) {
  const auto with = [](aclDataType dtype, aclDataType ofScales, aclDataType ofZeros) {
    const HostTensor x = blank(dtype, {1, 2});
    const HostTensor scales = blank(ofScales, {2});
    const HostTensor zeros = blank(ofZeros, {2});
    const HostTensor y = blank(kI8, {1, 2});
    return Named{{"x1", x},
                 {"x2", x},
                 {"gamma", blank(dtype, {2})},
                 {"scales1", scales},
                 {"scales2", scales},
                 {"zeroPoints1", zeros},
                 {"zeroPoints2", zeros},
                 {"axis", -1},
                 {"y1Out", y},
                 {"y2Out", y},
                 {"xOut", x}};
  };
  for (const Op& op : {OP(AddRmsNormQuant), OP(AddRmsNormQuantV2)}) {
    expectAccepted(op, with(kF16, kF32, kI32));
    expectAccepted(op, with(kBF16, kBF16, kBF16));
    expectRefusal(op, with(kBF16, kF32, kBF16), {"scales1", "since"});
    expectRefusal(op, with(kF16, kF32, kBF16), {"zeroPoints1", "since"});
  }
}

void expectSingleStatisticOfHalves() {
  const HostTensor x = blank(kF16, {1, 2});
  expectAccepted(OP(AddRmsNorm), {x, x, blank(kF16, {2}), 0.5, x, blank(kF32, {1, 1}), x});
  expectRefusal(OP(AddRmsNorm), {x, x, blank(kF16, {2}), 0.5, x, blank(kF16, {1, 1}), x}, kInvalid, {"rstdOut"});
}
TEST(Chip910BNorms, ASumOfHalvesHasASingleRstd) { expectSingleStatisticOfHalves(); }
TEST(Chip950Norms, ASumOfHalvesHasASingleRstd) { expectSingleStatisticOfHalves(); }

TEST(Chip910BNorms, TheGradientOfSwishLimitsAGroup) {
  const auto with = [](int64_t channels) {
    const HostTensor x = blank(kF32, {1, channels});
    const HostTensor gamma = blank(kF32, {channels});
    const HostTensor mean = blank(kF32, {1, 1});
    return Args{x, mean, mean, x, gamma, gamma, 1, "NCHW", 1, true, true, x, gamma, gamma};
  };
  expectAccepted(OP(GroupNormSwishGrad), with(4000));
  expectRefusal(OP(GroupNormSwishGrad), with(4001), kInvalid, {"channels in a group", "4000"});
}

}  // namespace
}  // namespace foothill::test
