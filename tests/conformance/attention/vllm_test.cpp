#include "tests/support/harness.h"
#include "tests/support/named.h"

namespace foothill::test {
namespace {

// Requests of 3 and 2 tokens. The last token of the first was rejected.
TEST(CopyAndExpandEagleInputs, Rows) {
  const Op& op = OP(CopyAndExpandEagleInputs);
  const Named call{{"targetTokenIds", i32({11, 12, 13, 21, 22})},
                   {"targetPositions", i32({5, 6, 7, 40, 41})},
                   {"nextTokenIds", i32({19, 29})},
                   {"queryStartLoc", i32({0, 3, 5})},
                   {"queryEndLoc", i32({1, 4})},
                   {"paddingTokenId", -1},
                   {"parallelDraftingTokenId", 99},
                   {"numPaddingSlotsPerRequest", 2},
                   {"totalInputTokens", 5},
                   {"inputIdsOut", i32({11, 12, 19, 99, -1, 21, 22, 29, 99, 0})},
                   {"positionsOut", i32({5, 6, 7, 8, 0, 40, 41, 42, 43, 0})},
                   {"isRejectedOut", i8({0, 0, 0, 0, 1, 0, 0, 0, 0, 0})},
                   {"isMaskedOut", i8({0, 0, 0, 1, 0, 0, 0, 0, 1, 0})},
                   {"newTokenIndicesOut", i32({2, 3, 7, 8})},
                   {"hiddenStateMappingOut", i32({0, 0, 0, 0, 0})}};
  expectRow(op, call);
  expectRow(op, call.with({{"shiftInputIds", true},
                           {"inputIdsOut", i32({12, 19, 99, -1, 22, 29, 99})},
                           {"positionsOut", i32({5, 6, 7, 0, 40, 41, 42})},
                           {"isRejectedOut", i8({0, 0, 0, 1, 0, 0, 0})},
                           {"isMaskedOut", i8({0, 0, 1, 0, 0, 0, 1})},
                           {"newTokenIndicesOut", i32({1, 2, 5, 6})},
                           {"hiddenStateMappingOut", i32({0, 1, 2, 4, 5})}}));
  expectRow(op,
            call.with({{"shiftInputIds", true},
                       {"queryEndLoc", i32({3, 5})},
                       {"inputIdsOut", i32({12, 13, 21, 19, 22, 22, 29, 99, 0, 0})},
                       {"positionsOut", i32({5, 6, 7, 8, 40, 41, 42, 43, 0, 0})},
                       {"isRejectedOut", full(kI8, {10}, 0)},
                       {"isMaskedOut", i8({0, 0, 0, 0, 0, 0, 0, 1, 0, 0})},
                       {"newTokenIndicesOut", i32({3, 4, 6, 7})},
                       {"hiddenStateMappingOut", i32({0, 1, 2, 4, 5})}}),
            {}, "a request that runs into the next yields to it");
  expectRefusal(op, call.with("totalInputTokens", 4), {"totalInputTokens"});
  expectFault(op, call.with("queryEndLoc", i32({3, 4})).of(op));
  expectFault(op, call.with("queryStartLoc", i32({0, 3, 6})).of(op));
  expectFault(op, call.with({{"numPaddingSlotsPerRequest", 3}, {"newTokenIndicesOut", blank(kI32, {6})}}).of(op));
}

TEST(NgramSpecDecode, Rows) {
  const Op& op = OP(NgramSpecDecode);
  const HostTensor before = i32({1, 2, 3, 1, 2, 4, 0, 0,   // the first of two matches
                                 7, 5, 5, 0, 0, 0, 0, 0,   // fewer drafts than k
                                 1, 2, 1, 2, 0, 0, 0, 0,   // discarded
                                 1, 2, 3, 4, 5, 6, 7, 0},  // room for one token, and no match
                                {4, 8});
  const HostTensor after =
      i32({1, 2, 3, 1, 2, 4, 1, 2, 7, 5, 5, 5, 0, 0, 0, 0, 1, 2, 1, 2, 0, 0, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8}, {4, 8});
  const Named call{{"tokenIdsRef", becomes(before, after)},
                   {"numTokens", i32({6, 3, 4, 7})},
                   {"sampledTokenIds", i32({1, 2, -1, 5, 10, -1, 1, 2, 1, 8, 9, 9}, {4, 3})},
                   {"discardRequestMask", i32({0, 0, 1, 0})},
                   {"vocabSize", 10},
                   {"minN", 2},
                   {"maxN", 3},
                   {"k", 2},
                   {"nextTokenIdsOut", i32({2, 5, 2, 8})},
                   {"draftTokenIdsOut", i32({3, 1, 5, -1, -1, -1, -1, -1}, {4, 2})},
                   {"numValidDraftTokensOut", i32({2, 1, 0, 0})}};
  expectRow(op, call);
  expectRow(op, call.with({{"minN", 9},
                           {"maxN", INT32_MAX},
                           {"draftTokenIdsOut", full(kI32, {4, 2}, -1)},
                           {"numValidDraftTokensOut", full(kI32, {4}, 0)}}));
  expectRefusal(op, call.with("maxN", 1), {"maxN"});
  expectFault(op, call.with("numTokens", i32({6, -1, 4, 7})).of(op));
}

TEST(TransposeKvCacheByBlock, Rows) {
  const Op& op = OP(TransposeKvCacheByBlock);
  const Shape shape{2, 3, 2, 1};
  const Named call{
      {"kCacheRef", listOf({becomes(counting(kBF16, shape), bf16({0, 1, 2, 3, 4, 5, 6, 9, 7, 10, 8, 11}, shape))})},
      {"vCacheRef", listOf({becomes(counting(kBF16, shape, 1), bf16({1, 2, 3, 4, 5, 6, 7, 10, 8, 11, 9, 12}, shape))})},
      {"blockIds", i64({1})},
      {"blockSize", 3},
      {"headNum", 2},
      {"headDim", 1},
      {"splitNum", 2},
      {"layerNum", 1}};
  expectRow(op, call);
  expectRefusal(op, call.with("splitNum", 3), {"headNum", "splitNum"});
  expectRefusal(op, call.with("layerNum", 2), {"layerNum"});
  expectFault(op, call.with("blockIds", i64({2})).of(op));
}

}  // namespace
}  // namespace foothill::test
