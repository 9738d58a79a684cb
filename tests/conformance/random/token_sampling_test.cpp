#include <cmath>

#include "tests/support/harness.h"
#include "tests/support/named.h"

namespace foothill::test {
namespace {

constexpr double kOut = -kInf;
// Logits whose probabilities are 0.2, 0.4, 0.1 and 0.3.
const double kOfTwo = std::log(2.0), kOfThree = std::log(3.0), kOfFour = std::log(4.0);

HostTensor tokenRow(const std::vector<Number>& values) { return f32(values, {1, 4}); }
HostTensor fourLogits() { return tokenRow({kOfTwo, kOfFour, 0, kOfThree}); }

void expectFilters(const Op& op) {
  expectRow(op, {fourLogits(), f32({0.75}), nullptr, tokenRow({kOfTwo, kOfFour, kOut, kOfThree})});
  expectRow(op, {fourLogits(), f32({0.75}), i32({3}), tokenRow({kOut, kOfFour, kOut, kOfThree})},
            "p is a share of what k leaves: 7 / 9 reaches it");
  expectRow(op, {fourLogits(), f32({1}), i32({4}), fourLogits()});
  expectRow(
      op,
      {f16({2, 1, 2, 3, 2, 1, 2, 3}, {2, 4}), nullptr, i32({2, 1}), f16({2, kOut, 2, 3, kOut, kOut, kOut, 3}, {2, 4})},
      "all that equal the k-th stay");
  expectRow(op, {tokenRow({5, 5, kOut, 1}), f32({0}), nullptr, tokenRow({kOut, 5, kOut, kOut})}, "one always stays");
  for (const int k : {0, 5}) expectFault(op, {fourLogits(), nullptr, i32({k}), blank(kF32, {1, 4})});
  expectRefusal(op, {fourLogits(), f32({1, 1}), nullptr, fourLogits()}, kInvalid, {"p has shape [2]"});
}
TEST(TopKTopP, Filters) { expectFilters(OP(ApplyTopKTopP)); }
TEST(TopKTopP, FiltersUnderVllmsName) { expectFilters(OP(ApplyTopKTopPCustom)); }

Named tokenSampling(int k, double p) {
  return Named{{"logits", fourLogits()}, {"topK", i32({k})}, {"topP", f32({p})}, {"eps", 1e-8}}.withIfAny(
      {{"ksMax", 1024}, {"inputIsLogits", true}});
}

TEST(TopKTopP, PicksByTheCandidatesOrder) {
  for (const Op& op : {OP(TopKTopPSample), OP(TopKTopPSampleV2)}) {
    const HostTensor q = tokenRow({1, -0.5, 0.001, 0.0001});
    expectRow(op, tokenSampling(0, 1).with("logitsSelectIdx", i64({1})), {}, "without q, the most likely");
    expectRow(op, tokenSampling(5, 1).with({{"q", q}, {"logitsSelectIdx", i64({3})}}), {}, "in the tokens' order");
    expectRow(op, tokenSampling(4, 1).with({{"q", q}, {"logitsSelectIdx", i64({2})}}), {}, "in falling order");
    expectRow(op, tokenSampling(4, 1).with({{"q", q}, {"eps", 100.0}, {"logitsSelectIdx", i64({1})}}));
    expectRow(op, tokenSampling(3, 0.75).with({{"q", q},
                                               {"isNeedLogits", true},
                                               {"logitsSelectIdx", i64({3})},
                                               {"logitsTopKpSelect", tokenRow({kOut, kOfFour, kOut, kOfThree})}}));
  }
}

TEST(TopKTopP, ListsTheCandidates) {
  const auto expectListed = [](const Named& call, const std::vector<Number>& tokens,
                               const std::vector<Number>& probabilities) {
    expectRow(OP(TopKTopPSampleV2),
              call.with({{"isNeedSampleResult", true},
                         {"logitsSelectIdx", i64({1}, {1, 1})},
                         {"logitsIdx", i64(tokens, {1, 4})},
                         {"logitsSortMasked", tokenRow(probabilities)}}),
              within(1e-6));
  };
  expectListed(tokenSampling(3, 0.75), {1, 3, 0, 0}, {4.0 / 9, 3.0 / 9, 0, 0});
  expectListed(tokenSampling(0, 0), {1, 0, 0, 0}, {1, 0, 0, 0});
  expectListed(tokenSampling(0, 1).with("minPs", f32({0.4})), {0, 1, 3, 0}, {0.2, 0.4, 0.3, 0});
  expectListed(tokenSampling(4, 1).with("minPs", f32({0.6})), {1, 3, 0, 0}, {0.4, 0.3, 0, 0});
  expectListed(tokenSampling(0, 1).with("minPs", f32({1})), {1, 0, 0, 0}, {0.4, 0, 0, 0});
  expectListed(tokenSampling(3, 0.75).with({{"logits", tokenRow({0.2, 0.4, 0.1, 0.3})},
                                            {"inputIsLogits", false},
                                            {"isNeedLogits", true},
                                            {"logitsTopKpSelect", tokenRow({0.2, 0.4, 0, 0.3})}}),
               {1, 3, 0, 0}, {0.4, 0.3, 0.2, 0});
}

TEST(TopKTopP, OfHalves) {
  expectRow(OP(TopKTopPSampleV2), tokenSampling(2, 1).with({{"logits", bf16({1, 3, 2}, {1, 3})},
                                                            {"topP", bf16({1})},
                                                            {"minPs", bf16({0.25})},
                                                            {"q", f32({1, 0.25, 0}, {1, 3})},
                                                            {"logitsSelectIdx", i64({2})}}));
}

TEST(TopKTopP, KsMaxIsRoundedUpToEight) {
  HostTensor want = counting(kF32, {2, 10});
  for (const size_t place : {0, 1}) want.set(place, kOut);
  expectRow(OP(TopKTopPSampleV2), tokenSampling(0, 1).with({{"logits", counting(kF32, {2, 10})},
                                                            {"topK", i32({8, 9})},
                                                            {"topP", f32({1, 1})},
                                                            {"ksMax", 1},
                                                            {"isNeedLogits", true},
                                                            {"logitsSelectIdx", i64({9, 9})},
                                                            {"logitsTopKpSelect", want}}));
}

}  // namespace
}  // namespace foothill::test
