// On a group of one rank, where dispatch only orders the tokens by expert.
#include "tests/support/harness.h"
#include "tests/support/named.h"
#include "tests/support/small_floats.h"

namespace foothill::test {
namespace {

Named twoExperts() {
  return {{"expertIds", i32({1, 0, 0, 1}, {2, 2})},
          {"xActiveMask", bools({1, 1, 0, 1}, {2, 2})},
          {"expertScales", f32({1, 2, 3, 4}, {2, 2})},
          {"groupEp", "foothill_self"},
          {"epWorldSize", 1},
          {"moeExpertNum", 2}};
}

Named dispatched() {
  return twoExperts().with({{"x", f16({127, 2.5, -254, 8}, {2, 2})},
                            {"expertTokenNumsType", 1},
                            {"expandX", f16({127, 2.5, 127, 2.5, -254, 8, 0, 0}, {4, 2})},
                            {"dynamicScales", f32({0, 0, 0, 0})},
                            {"expandIdx", i32({0, 0, 0, 1, 0})},
                            {"expertTokenNums", i64({1, 2})},
                            {"epRecvCounts", i32({1, 3})},
                            {"tpRecvCounts", i32({3})},
                            {"expandScales", f32({2, 1, 4, 0})}});
}

TEST(Dispatch, InEachMode) {
  const Named byPeaks = dispatched().with({{"quantMode", 2},
                                           {"expandX", i8({127, 2, 127, 2, -127, 4, 0, 0}, {4, 2})},
                                           {"dynamicScales", f32({1, 1, 2, 0})}});
  const Named smoothed = byPeaks.with({{"scales", f32({1, 2, 2, 4}, {2, 2})},
                                       {"expandX", i8({127, 5, 127, 5, -127, 8, 0, 0}, {4, 2})},
                                       {"dynamicScales", f32({1, 2, 4, 0})}});
  const Named packed = dispatched().with({{"x", i32({7, -9}, {2, 1})},
                                          {"scales", f32({5, 6})},
                                          {"expandX", i32({7, 7, -9, 0}, {4, 1})},
                                          {"dynamicScales", f32({5, 5, 6, 0})}});
  for (const Op& op : {OP(MoeDistributeDispatch), OP(MoeDistributeDispatchV2), OP(MoeDistributeDispatchV3),
                       OP(MoeDistributeDispatchV4)}) {
    expectRow(op, dispatched());
    expectRowIn(kDense, op, smoothed.of(op));
    expectAccepted(op, packed);
  }
  const Op& op = OP(MoeDistributeDispatchV4);
  expectRow(op, byPeaks.with({{"expertTokenNumsType", 0}, {"expertTokenNums", i64({1, 3})}}));
  expectRow(op, packed);
  expectRow(
      op, dispatched().with(
              {{"quantMode", 1}, {"scales", f32({0.5, 2})}, {"expandX", i8({64, 5, 64, 5, -127, 16, 0, 0}, {4, 2})}}));
  expectRow(op, dispatched().with({{"x", e4m3({1, 2}, {2, 1})}, {"expandX", e4m3({1, 1, 2, 0}, {4, 1})}}));
  expectRow(
      op, dispatched().with({{"expertIds", i32({1, 0, 2, 1}, {2, 2})}, {"xActiveMask", nullptr}, {"zeroExpertNum", 1}}),
      {}, "a zero expert's token stays");
  expectRefusal(op, dispatched().with("expandX", blank(kF16, {3, 2})), {"expandX", "4 may arrive"});
  expectRefusal(op, dispatched().with("globalBs", 1), {"globalBs", "has 2"});
  expectRefusal(op, dispatched().with("epRankId", 1), {"epRankId", "must be 0"});
  expectFault(op, dispatched().with("expertIds", i32({1, 2, 0, 1}, {2, 2})).of(op), {"is 2"});
}

// The tokens are {448, 2} and {-7, 1}. E8M0's 127 stands for 1.
TEST(Dispatch, InBlocks) {
  HostTensor powers = u8({127, 0, 127, 0, 121, 0, 0, 0}, {4, 2});
  powers.dtype = kE8M0;
  const Named codes = dispatched().with(
      {{"x", f16({448, 2, -7, 1}, {2, 2})}, {"expandX", e4m3({0x7E, 0x40, 0x7E, 0x40, 0xFE, 0x68, 0, 0}, {4, 2})}});
  const Named asMx = codes.with({{"quantMode", 4}, {"dynamicScales", powers}});
  for (const Op& op : {OP(MoeDistributeDispatch), OP(MoeDistributeDispatchV2), OP(MoeDistributeDispatchV3),
                       OP(MoeDistributeDispatchV4)}) {
    expectRowIn(kStrided, op, asMx.of(op));
    expectAccepted(op, asMx.with("expandX", Descriptor{ACL_FLOAT4_E2M1, {4, 2}}));
    expectAccepted(op, asMx.with({{"quantMode", 0}, {"x", blank(kE4M3, {2, 2})}, {"scales", blank(kE8M0, {2, 2})}}));
  }
  expectRow(OP(MoeDistributeDispatchV4),
            codes.with({{"quantMode", 3}, {"dynamicScales", f32({1, 1, 0x1p-6, 0}, {4, 1})}}));
}

Named returned(aclDataType dtype = kF16) {
  return twoExperts().with({{"expandX", tensorOf(dtype, {1, 2, 10, 20, 3, -1, kNaN, kNaN}, {4, 2})},
                            {"expandIdx", i32({0, 0, 99, 1})},
                            {"epSendCounts", i32({1, 3})},
                            {"tpSendCounts", i32({3})},
                            {"expandScales", f32({2, 1, 4, 0})},
                            {"xOut", tensorOf(dtype, {12, 24, 12, -4}, {2, 2})}});
}

// Token 0 chooses expert 1 and a copy. Token 1 chooses the second constant expert and a zero.
Named withExpertsOnTheSpot(aclDataType dtype) {
  const auto matrix = [&](const std::vector<Number>& values) { return tensorOf(dtype, values, {2, 2}); };
  return returned(dtype).with({{"expertIds", i32({1, 3, 5, 2}, {2, 2})},
                               {"xActiveMask", bools({1, 1})},
                               {"expandIdx", i32({0, 0, 0, 0})},
                               {"epSendCounts", i32({0, 1})},
                               {"zeroExpertNum", 1},
                               {"copyExpertNum", 1},
                               {"constExpertNum", 2},
                               {"oriX", matrix({5, 6, 1, 2})},
                               {"constExpertAlpha1", matrix({9, 9, 2, 3})},
                               {"constExpertAlpha2", matrix({9, 9, 1, -1})},
                               {"constExpertV", matrix({9, 9, 4, 5})},
                               {"sharedExpertX", matrix({1, 0, 0, 1})},
                               {"xOut", matrix({12, 14, 18, 4})}});
}

TEST(Combine, WeighsEachChoice) {
  expectRow(OP(MoeDistributeCombine), returned());
  expectRow(OP(MoeDistributeCombineV2), returned().with({{"sharedExpertX", f16({1, 0, 0, 1}, {1, 2, 2})},
                                                         {"xOut", f16({13, 24, 12, -3}, {2, 2})}}));
  for (const Op& op : {OP(MoeDistributeCombineV3), OP(MoeDistributeCombineV4)})
    expectRow(op, withExpertsOnTheSpot(kF16));
  const Op& op = OP(MoeDistributeCombineV4);
  expectFault(op, returned().with("epSendCounts", i32({2, 1})).of(op), {"is -1"});
  expectRefusal(op, returned().with("copyExpertNum", 1).of(op), kNull, {"oriX"});
}

TEST(Combine, ThenAddsAndNormalises) {
  const Named norm{{"gamma", bf16({1, 2})},
                   {"normEps", 7.0},
                   {"xOut", bf16({3, -3, 7, 1}, {2, 1, 2})},
                   {"rstdOut", f32({0.25, 0.17677669529}, {2, 1, 1})},
                   {"yOut", bf16({0.75, -1.5, 1.23743686708, 0.35355339059}, {2, 1, 2})}};
  expectRow(OP(MoeDistributeCombineAddRmsNorm),
            returned(kBF16).with(norm).with(
                {{"sharedExpertX", bf16({1, 0, 0, 1}, {2, 2})}, {"residualX", bf16({-10, -27, -5, 4}, {2, 1, 2})}}),
            ulps(2));
  expectRow(OP(MoeDistributeCombineAddRmsNormV2),
            withExpertsOnTheSpot(kBF16).with(norm).with("residualX", bf16({-9, -17, -11, -3}, {2, 1, 2})), ulps(2));
}

}  // namespace
}  // namespace foothill::test
