#include "tests/support/harness.h"
#include "tests/support/named.h"

namespace foothill::test {
namespace {

// Three tokens. In the order of their experts, the choices are 1 5 | none | 0 2 4 | 3.
Named threeTokens() {
  return {{"x", f16({1, 2, 3, 4, 5, 6}, {3, 2})},
          {"expertIdx", i32({2, 0, 2, 3, 2, 0}, {3, 2})},
          {"expertNum", 4},
          {"expandedXOut", f16({1, 2, 5, 6, 1, 2, 3, 4, 5, 6, 3, 4}, {6, 2})},
          {"expandedRowIdxOut", i32({2, 0, 3, 5, 4, 1})}};
}

Named twoRowsEach() {
  return threeTokens().with({{"dropPadMode", 1},
                             {"expertCapacity", 2},
                             {"expandedRowIdxOut", i32({4, 0, 5, 6, -1, 1})},
                             {"expandedXOut", f16({1, 2, 5, 6, 0, 0, 0, 0, 1, 2, 3, 4, 3, 4, 0, 0}, {4, 2, 2})}});
}

TEST(Routing, EndsOfSortedExperts) {
  expectRow(OP(MoeComputeExpertTokens), {i32({0, 0, 2, 2, 2, 3, 4}), 4, i32({2, 2, 5, 6})});
  expectRow(OP(MoeComputeExpertTokens), {i32({}), 2, i32({0, 0})});
}

TEST(Routing, ByGivenRows) {
  expectRow(OP(MoeInitRouting),
            {f32({1, 2, 3}, {3, 1}), i32({0, 3, 1, 4, 2, 5}, {3, 2}), i32({2, 0, 2, 3, 2, 0}, {3, 2}), 2,
             f32({1, 3, 1, 2}, {4, 1}), i32({2, 3, 4, 0, 5, 1}), i32({0, 0, 2, 2, 2, 3})});
}

TEST(Routing, CountsAndCapacity) {
  const Op op = OP(MoeInitRoutingV2);
  expectRow(op, threeTokens().with("expertNum", 0));
  expectRow(op, threeTokens().with(
                    {{"expertTokensCountOrCumsumFlag", 1}, {"expertTokensCountOrCumsumOut", i32({2, 2, 5, 6})}}));
  expectRow(op, threeTokens().with({{"expertTokensCountOrCumsumFlag", 2},
                                    {"expertTokensCountOrCumsumOut", i32({2, 0, 3, 1})},
                                    {"activeNum", 2},
                                    {"expandedXOut", f16({1, 2, 5, 6}, {2, 2})}}));
  expectRow(op, twoRowsEach().with(
                    {{"expertTokensBeforeCapacityFlag", true}, {"expertTokensBeforeCapacityOut", i32({2, 0, 3, 1})}}));
  expectRefusal(op, twoRowsEach().with("expertCapacity", 0), {"expertCapacity"});
  expectRow(op,
            Named{{"x", blank(kF32, {0, 2})},
                  {"expertIdx", blank(kI32, {0, 2})},
                  {"expertNum", 2},
                  {"expertTokensCountOrCumsumFlag", 2},
                  {"expandedXOut", blank(kF32, {0, 2})},
                  {"expandedRowIdxOut", i32({})},
                  {"expertTokensCountOrCumsumOut", i32({0, 0})}},
            {}, "no tokens");
}

TEST(Routing, ARangeOfExperts) {
  for (const Op& op : {OP(MoeInitRoutingV3), OP(MoeInitRoutingCustom)}) {
    const Named some = threeTokens().with({{"quantMode", -1},
                                           {"activeExpertRange", ints({1, 3})},
                                           {"scale", f32({7, 8, 9})},
                                           {"expertTokensNumFlag", true},
                                           {"expertTokensCountOrCumsumOut", i64({0, 3})},
                                           {"expandedXOut", f16({1, 2, 3, 4, 5, 6, 0, 0, 0, 0, 0, 0}, {6, 2})},
                                           {"expandedRowIdxOut", i32({0, -1, 1, -1, 2, -1})},
                                           {"expandedScaleOut", f32({7, 8, 9, 0, 0, 0})}});
    expectRow(op, some);
    expectRow(op, some.with({{"rowIdxType", 1},
                             {"expandedRowIdxOut", i32({0, 2, 4, 3, 1, 5})},
                             {"expertTokensNumType", 2},
                             {"expertTokensCountOrCumsumOut", i64({2, 3, 0, 0, 0, 0, 0, 0}, {4, 2})}}));
    expectRow(op, twoRowsEach().with({{"quantMode", -1},
                                      {"expertTokensNumFlag", true},
                                      {"expertTokensNumType", 1},
                                      {"expertTokensCountOrCumsumOut", i64({2, 0, 3, 1})}}));
    expectRefusal(op, some.with("activeExpertRange", ints({1, 5})), {"activeExpertRange", "4 experts"});
    expectRefusal(op, some.with("offset", f32({1})), {"offset"});
  }
}

// The second token goes first.
Named swapping(const Arg& x, int quantMode) {
  return {{"x", x},
          {"expertIdx", i32({1, 0}, {2, 1})},
          {"expertNum", 2},
          {"quantMode", quantMode},
          {"expandedRowIdxOut", i32({1, 0})}};
}

TEST(Routing, IntoBytes) {
  const HostTensor x = f16({127, 2.5, -3.5, 0, -254, 7}, {2, 3});
  for (const Op& op : {OP(MoeInitRoutingQuantV2), OP(MoeInitRoutingV3), OP(MoeInitRoutingCustom)}) {
    const Named given = swapping(x, 0).with({{"scale", f32({2})}, {"offset", f32({0.5})}});
    expectRow(op, given.with("expandedXOut", i8({0, -128, 14, 127, 6, -6}, {2, 3})), {},
              "saturated, and ties go to even");
    expectRow(op,
              given.with({{"offset", f32({3})},
                          {"expertIdx", i32({0, 0}, {2, 1})},
                          {"dropPadMode", 1},
                          {"expertCapacity", 1},
                          {"expandedRowIdxOut", i32({0, -1})},
                          {"expandedXOut", i8({127, 8, -4, 0, 0, 0}, {2, 1, 3})}}),
              {}, "padding gets no offset");
    const Named found = swapping(x, 1).with(
        {{"expandedXOut", i8({0, -127, 4, 127, 2, -4}, {2, 3})}, {"expandedScaleOut", f32({2, 1})}});
    expectRow(op, found);
    expectRow(op, found.with({{"scale", f32({2, 1, 4}, {1, 3})},
                              {"expandedXOut", i8({0, -127, 14, 127, 1, -7}, {2, 3})},
                              {"expandedScaleOut", f32({2, 2})}}));
    expectRow(op,
              found.with({{"scale", f32({0, 0, 0, 2, 4, 4}, {2, 3})},
                          {"expandedXOut", i8({0, 0, 0, 127, 5, -7}, {2, 3})},
                          {"expandedScaleOut", f32({0, 2})}}),
              {}, "smoothed for each expert, and one row to zeros");
    expectRefusal(op, found.with("scale", blank(kF32, {3, 3})), {"scale", "[2, 3]"});
  }
  expectAccepted(OP(MoeInitRoutingQuantV2), twoRowsEach().with({{"quantMode", 1},
                                                                {"expandedXOut", blank(kI8, {4, 2, 2})},
                                                                {"expandedScaleOut", blank(kF32, {8})},
                                                                {"expertTokensCountOrCumsumOut", blank(kI32, {4})},
                                                                {"expertTokensBeforeCapacityOut", blank(kI32, {4})}}));
}

HostTensor powersOfTwo(const std::vector<Number>& biasedExponents, const Shape& shape) {
  return tensorOf(ACL_FLOAT8_E8M0, biasedExponents, shape);
}

TEST(Routing, IntoSmallFloats) {
  // In E4M3FN, 1 is 0x38 and doubling adds 8. In E5M2, 1 is 0x3C and doubling adds 4.
  const HostTensor x = bf16({896, -2, 0, 0}, {2, 2});
  const HostTensor past = bf16({1024, -4, 0, 0}, {2, 2});
  const Shape two{2, 2};
  const struct {
    int mode;
    HostTensor x, codes, scales;
  } cases[] = {
      {3, x, e4m3({0, 0, 0x7E, 0xB8}, two), powersOfTwo({0, 0, 128, 0}, two)},
      {3, past, e4m3({0, 0, 0x78, 0xB8}, two), powersOfTwo({0, 0, 129, 0}, two)},
      {2, x, e5m2({0, 0, 0x7B, 0xD8}, two), powersOfTwo({0, 0, 121, 0}, two)},
      {17, x, e4m3({0, 0, 0x7E, 0xB8}, two), powersOfTwo({105, 0, 128, 0}, two)},
      {16, x, e5m2({0, 0, 0x7B, 0xD8}, two), powersOfTwo({98, 0, 121, 0}, two)},
      {5, past, e4m3({0, 0, 0x78, 0xB8}, two), f32({0, 4}, {2, 1})},
      {4, x, e5m2({0, 0, 0x7B, 0xD8}, two), f32({0, 0x1p-6}, {2, 1})},
      {15, x, e4m3({0, 0, 0x7E, 0xB8}, two), f32({0x1p-22, 2}, {2, 1})},
      {14, x, e5m2({0, 0, 0x7B, 0xD8}, two), f32({0x1p-29, 0x1p-6}, {2, 1})},
      {12, bf16({1344, -3, 0, 0}, two), e4m3({0, 0, 0x7E, 0xB8}, two), f32({0, 0, 3, 0}, {2, 1, 2})},
      {11, x, e5m2({0, 0, 0x7B, 0xD8}, two), f32({0, 0, 0x1p-6, 0}, {2, 1, 2})},
      // In HIFLOAT8, 1 is 0x08, 2 is 0x10 and 32768 is 0x6E.
      {8, bf16({65536, -2, 0, 0}, two), hif8({0, 0, 0x6E, 0x88}, two), f32({0, 2})},
  };
  for (const Op& op : {OP(MoeInitRoutingV3), OP(MoeInitRoutingCustom)}) {
    for (const auto& c : cases) {
      expectRow(op, swapping(c.x, c.mode).with({{"expandedXOut", c.codes}, {"expandedScaleOut", c.scales}}));
    }
    const Named plain = swapping(f16({1, 2, -1, 0}, two), 6).with("expandedXOut", hif8({0x88, 0, 0x08, 0x10}, two));
    expectRow(op, plain);
    expectRow(op, plain.with({{"quantMode", 7}, {"x", f16({2, 4, -2, 0}, two)}, {"scale", f32({0.5})}}));
    expectRow(op, swapping(e4m3({1, 2, 3, 4}, two), -1)
                      .with({{"scale", powersOfTwo({5, 6, 7, 8}, {2, 1, 2})},
                             {"expandedXOut", e4m3({3, 4, 1, 2}, two)},
                             {"expandedScaleOut", powersOfTwo({7, 8, 5, 6}, {2, 1, 2})}}));
    expectRefusal(op, plain.with("scale", f32({1})), {"scaleOptional is given"});
    expectRefusal(op, plain.with("quantMode", 10), {"quantMode is 10"});
  }
}

TEST(Routing, EachBlockHasItsOwnScale) {
  HostTensor x = full(kF16, {2, 65}, 448);
  for (size_t column = 32; column < 65; ++column) x.set(column, column < 64 ? 7 : 0.875);
  expectRow(OP(MoeInitRoutingV3),
            swapping(x, 3).with({{"expandedXOut", full(kE4M3, {2, 65}, 0x7E)},
                                 {"expandedScaleOut", powersOfTwo({127, 127, 127, 0, 127, 121, 118, 0}, {2, 4})}}));
}

// The two bytes that a call writes to a [2, 2] output of 4-bit codes.
HostTensor bytesOfPairs(const Op& op, const Named& call, const char* output, aclDataType dtype) {
  const DeviceTensor bytes = upload(blank(kU8, {2}));
  const Descriptor codes{.dtype = dtype, .shape = {2, 2}, .data = bytes.data()};
  Call(op, call.with(output, codes).of(op)).run();
  return bytes.download();
}

TEST(Routing, IntoFourBits) {
  constexpr aclDataType kE2M1 = ACL_FLOAT4_E2M1;
  const HostTensor x = bf16({14, -2, 3, -7}, {2, 2});
  for (const Op& op : {OP(MoeInitRoutingV3), OP(MoeInitRoutingCustom)}) {
    const DeviceTensor scales = upload(blank(kF32, {2}));
    expectEqual(bytesOfPairs(op, swapping(x, 13).with("expandedScaleOut", scales), "expandedXOut", ACL_INT4),
                u8({0x93, 0xF7}));
    expectEqual(scales.download(), f32({1, 2}));
    // The codes from 0 to 7 mean 0, 0.5, 1, 1.5, 2, 3, 4 and 6.
    const DeviceTensor powers = upload(blank(ACL_FLOAT8_E8M0, {2, 1, 2}));
    expectEqual(bytesOfPairs(op, swapping(x, 9).with("expandedScaleOut", powers), "expandedXOut", kE2M1),
                u8({0xF5, 0xA7}));
    expectEqual(powers.download(), powersOfTwo({127, 0, 128, 0}, {2, 1, 2}));
    expectEqual(bytesOfPairs(op, swapping(nibbles(kE2M1, {1, 2, 3, 4}, {2, 2}), -1), "expandedXOut", kE2M1),
                u8({0x43, 0x21}));
  }
}

TEST(Routing, FromRanksToExperts) {
  const Named arrived{{"tokens", counting(kF16, {7, 1})},
                      {"expertTokenNumPerRank", i64({1, 2, 3, 0}, {2, 2})},
                      {"perTokenScales", counting(kF32, {7}, 10)},
                      {"expertTokenNumType", 1},
                      {"permuteTokensOut", f16({0, 3, 4, 5, 1, 2, 6}, {7, 1})},
                      {"permutePerTokenScalesOut", f32({10, 13, 14, 15, 11, 12, 16})},
                      {"permuteTokenIdxOut", i32({0, 3, 4, 5, 1, 2, 6})},
                      {"expertTokenNumOut", i64({4, 2})}};
  const Op op = OP(MoeReRouting);
  expectRow(op, arrived);
  expectFault(op, arrived.with("expertTokenNumPerRank", i64({1, 2, 3, 2}, {2, 2})).of(op), {},
              "more counts than tokens");
  expectRow(op, arrived.with({{"idxType", 1},
                              {"permuteTokenIdxOut", i32({0, 4, 5, 1, 2, 3, 6})},
                              {"expertTokenNumType", 0},
                              {"expertTokenNumOut", i64({4, 6})}}));
  const Named pairs{{"tokens", nibbles(ACL_FLOAT4_E1M2, {1, 2, 3, 4}, {2, 2})},
                    {"expertTokenNumPerRank", i32({0, 1, 1, 0}, {2, 2})},
                    {"permuteTokenIdxOut", blank(kI32, {2})},
                    {"expertTokenNumOut", blank(kI32, {2})}};
  expectEqual(bytesOfPairs(op, pairs, "permuteTokensOut", ACL_FLOAT4_E1M2), u8({0x43, 0x21}));
}

TEST(Routing, SumsOfResults) {
  const HostTensor rows = f32({1, 10, 100, 1000}, {4, 1});
  const Named plain{{"expandedX", rows},
                    {"expandedRowIdx", i32({3, 0, 1, 2})},
                    {"scales", f32({2, 3, 4, 5}, {2, 2})},
                    {"out", f32({2030, 504}, {2, 1})}};
  const Named all = plain.with({{"x1", f32({0.5, 1}, {2, 1})},
                                {"x2", f32({0.25, 2}, {2, 1})},
                                {"bias", f32({1, -1}, {2, 1})},
                                {"expertIdx", i32({0, 1, 0, 0}, {2, 2})},
                                {"out", f32({2029.75, 516}, {2, 1})}});
  expectRow(OP(MoeFinalizeRouting), all);
  for (const Op& op : {OP(MoeFinalizeRoutingV2), OP(MoeFinalizeRoutingV4)}) {
    const auto expect = [&](const Named& call, const char* why) { expectRow(op, call.withIfAny({{"k", 1}}), {}, why); };
    expect(all, "all inputs");
    expect(plain, "column by column");
    expect(plain.with({{"dropPadMode", 2}, {"out", f32({2003, 540}, {2, 1})}}), "token by token");
    const Named padded =
        plain.with({{"expandedX", f32({kNaN, 10, 100, 1000}, {2, 2, 1})}, {"expandedRowIdx", i32({3, -1, 1, 2})}});
    expect(padded.with({{"dropPadMode", 1}, {"out", f32({2030, 500}, {2, 1})}}), "a dropped choice reads no row");
    expect(padded.with({{"dropPadMode", 3}, {"out", f32({2000, 540}, {2, 1})}}), "dropped, token by token");
    expect(plain.with({{"scales", nullptr}, {"out", f32({1000, 1, 10, 100}, {4, 1})}}), "one choice each");
    expectFault(op, plain.withIfAny({{"k", 1}}).with("expandedRowIdx", i32({3, 0, 1, 4})).of(op));
  }
  expectRow(OP(MoeFinalizeRoutingV4), plain.with({{"scales", nullptr}, {"k", 2}, {"out", f32({1010, 101}, {2, 1})}}));
  expectRefusal(OP(MoeFinalizeRoutingV4), plain.with("k", 4), {"k is 4", "[2, 2]"});
}

TEST(Chip910BRouting, HasNoMoreCapacityThanTokens) {
  expectRow(OP(MoeInitRoutingV2), twoRowsEach());
  expectRefusal(OP(MoeInitRoutingV2), twoRowsEach().with("expertCapacity", 4), {"expertCapacity is 4"});
}

}  // namespace
}  // namespace foothill::test
