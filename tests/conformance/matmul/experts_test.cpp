#include "tests/support/harness.h"
#include "tests/support/small_floats.h"

namespace foothill::test {
namespace {

constexpr Tolerance kNearExperts = within(1e-7, 1e-5);
constexpr int64_t kExpertDepth = 48;
constexpr int64_t kExpertColumns = 16;

// Four rows for three experts, of which the second has none, and so has the last row.
Shape expertOfRow() { return {0, 2, 2, -1}; }
HostTensor expertEnds() { return i64({1, 1, 3}); }
Shape shapeOfTokens() { return {4, kExpertDepth}; }
Shape shapeOfExperts() { return {3, kExpertDepth, kExpertColumns}; }

Reals byExperts(const Reals& x, const Reals& w) { return productOf(x, w, kExpertDepth, kExpertColumns, expertOfRow()); }

// A scale as a packed one.
HostTensor packedScales(const HostTensor& scales) {
  const std::vector<uint32_t> bits = scales.as<uint32_t>();
  return fromBits(kI64, std::vector<uint64_t>(bits.begin(), bits.end())).reshaped(scales.shape);
}

// Sides with a scale for each token, and one for each column in `parts` parts of the depth.
struct LineScaledExperts {
  LineScaledExperts(aclDataType left, aclDataType right, int64_t parts = 1)
      : x(fewCodes(left, shapeOfTokens(), 1)),
        w(fewCodes(right, shapeOfExperts(), 2)),
        ofTokens(f32({0.5, 0.25, -0.125, 9})),
        ofColumns(eighths(kF32, {3, parts, kExpertColumns}, 3)),
        weights(timesBlocks(w, ofColumns, kExpertDepth / parts, 1)),
        assist(rounded(kF32, {3, kExpertColumns},
                       productOf(Reals(3 * kExpertDepth, 8), weights, kExpertDepth, kExpertColumns, {0, 1, 2}))) {}

  [[nodiscard]] Reals rows(double addedToWeights = 0) const {
    const Reals shifted = realsFrom(std::ssize(weights), [&](int64_t i) { return weights[i] + addedToWeights; });
    return byExperts(timesBlocks(x, ofTokens.reshaped({4, 1}), 1, kExpertDepth), shifted);
  }
  [[nodiscard]] HostTensor columnScales() const { return ofColumns.reshaped({3, kExpertColumns}); }

  HostTensor x, w, ofTokens, ofColumns;
  Reals weights;
  HostTensor assist;
};

// [groups, N / c, K / 16, 16, c], with c of 8.
HostTensor inFractals(const HostTensor& w) {
  return turned(w.reshaped({3, kExpertDepth, 2, 8}), 2).reshaped({3, 2, kExpertDepth / 16, 16, 8});
}

Named gatedCodes(const Reals& y, aclDataType dtype = kI8) {
  Reals steps(4);
  for (size_t i = 0; i < y.size(); ++i) steps[i / 8] = std::max(steps[i / 8], std::abs(y[i]) / largestOf(dtype));
  const Reals scaled = realsFrom(32, [&](int64_t i) { return steps[i / 8] == 0 ? 0 : y[i] / steps[i / 8]; });
  return {{"output", codesFor(dtype, {4, 8}, scaled)}, {"outputScale", rounded(kF32, {4}, steps)}};
}

TEST(GroupedMatmulSwigluQuant, IntegerSides) {
  const LineScaledExperts bytes(kI8, kI8);
  const LineScaledExperts mixed(kI8, ACL_INT4, 2);
  const Named common{{"x", bytes.x}, {"xScale", bytes.ofTokens}, {"groupList", expertEnds()}};
  const Named ofBytes = common.with(gatedCodes(gatedHalves(bytes.rows(), 8)));
  const Named ofMixed = common.with(gatedCodes(gatedHalves(mixed.rows(), 8)));
  for (const Op& op : {OP(GroupedMatmulSwigluQuant), OP(GroupedMatmulSwigluQuantWeightNZ),
                       OP(GroupedMatmulSwigluQuantWeightNZOfVllm)}) {
    const Named call =
        ofBytes.with({{"weight", bytes.w}, {"weightScale", bytes.columnScales()}, {"outputOffset", f32({0}, {})}});
    expectRow(op, call, kNearExperts);
    expectRow(op, call.with({{"weight", upload(inFractals(bytes.w))}, {"bias", full(kI32, {3, 16}, 0)}}), kNearExperts);
    const Named words = ofMixed.with({{"weightScale", packedScales(mixed.ofColumns)}, {"bias", mixed.assist}});
    for (const Arg& weight : {Arg(inWords(kI32, mixed.w)), given(mixed.w), Arg(inWords(kI32, inFractals(mixed.w)))}) {
      expectRow(op, words.with("weight", weight), kNearExperts);
    }
    expectRefusal(op, call.with("weight", blank(kI8, {3, 2, 2, 16, 8})), {"weight", "3 blocks"});
    expectFault(op, call.with({{"groupList", i64({1, 1, 5})}, {"outputOffset", f32({7}, {})}}).of(op));
  }
  const LineScaledExperts nibbled(ACL_INT4, ACL_INT4);
  const HostTensor smooth = seeded(4, kF32, {3, 8});
  Reals smoothed = gatedHalves(nibbled.rows(), 8);
  for (int64_t i = 0; i < 24; ++i) smoothed[i] *= realAt(smooth, i < 8 ? i : 16 + i % 8);
  for (const Op& op : {OP(GroupedMatmulSwigluQuantV2), OP(GroupedMatmulSwigluQuantWeightNzV2),
                       OP(GroupedMatmulSwigluQuantWeightNzV2OfVllm)}) {
    const Named call = ofBytes.with({{"weight", listOf({bytes.w})}, {"weightScale", listOf({bytes.columnScales()})}});
    expectRow(op, call.with({{"groupListType", 1}, {"groupList", i64({1, 0, 2})}}), kNearExperts);
    expectRefusal(op, call.with("bias", blank(kI32, {2})), {"bias"});
    expectRow(op,
              call.with({{"bias", full(kF32, {3, 16}, 0)}, {"dequantDtype", kBF16}})
                  .with(gatedCodes(gatedHalves(realsOf(rounded(kBF16, {4, 16}, bytes.rows())), 8))),
              kNearExperts);
    const Named parts = ofMixed.with({{"weight", listOf({inWords(kI32, mixed.w)})},
                                      {"weightScale", listOf({packedScales(mixed.ofColumns)})},
                                      {"weightAssistMatrix", listOf({mixed.assist})}});
    expectRow(op, parts.with("dequantMode", 1), kNearExperts);
    expectRefusal(op, parts, {"dequantMode"});
    const Named fourBits = call.with({{"smoothScale", smooth}}).with(gatedCodes(smoothed));
    expectRow(op, fourBits.with({{"x", inWords(kI32, nibbled.x)}, {"weight", listOf({inWords(kI32, nibbled.w)})}}),
              kNearExperts);
    expectRow(op, fourBits.with({{"x", given(nibbled.x)}, {"weight", listOf({given(nibbled.w)})}}), kNearExperts);
  }
}

Arg eachExpertOf(const HostTensor& all) {
  const Shape shape(all.shape.begin() + 1, all.shape.end());
  Args members;
  for (int64_t expert = 0; expert < 3; ++expert) {
    members.emplace_back(
        rounded(all.dtype, shape, [&](int64_t i) { return realAt(all, expert * elementCount(shape) + i); }));
  }
  return listOf(members);
}

TEST(GroupedMatmulSwigluQuant, OfVllmObeysItsLimit) {
  const LineScaledExperts sides(kI8, kI8);
  const Reals rows = sides.rows();
  const Reals held =
      realsFrom(std::ssize(rows), [&](int64_t i) { return std::clamp(rows[i], i % 16 < 8 ? -kInf : -1.5, 1.5); });
  ASSERT_NE(held, rows);
  const Named call =
      gatedCodes(gatedHalves(held, 8))
          .with({{"x", sides.x}, {"xScale", sides.ofTokens}, {"groupList", expertEnds()}, {"limit", 1.5}});
  expectRow(OP(GroupedMatmulSwigluQuantWeightNZOfVllm),
            call.with({{"weight", sides.w}, {"weightScale", sides.columnScales()}}), kNearExperts);
  const Named lists =
      call.with({{"weight", eachExpertOf(sides.w)}, {"weightScale", eachExpertOf(sides.columnScales())}});
  expectRow(OP(GroupedMatmulSwigluQuantWeightNzV2OfVllm), lists, kNearExperts);
  const Op& op = OP(GroupedMatmulSwigluQuantWeightNzTensorList);
  expectRow(op, lists.with("outputOffset", full(kF32, {4}, 0)), kNearExperts);
  expectRow(op,
            call.with({{"weight", listOf({sides.w})},
                       {"weightScale", listOf({sides.columnScales()})},
                       {"bias", full(kI32, {3, 16}, 0)}}),
            kNearExperts);
  const LineScaledExperts mixed(kI8, ACL_INT4, 2);
  for (const Arg& weight : {Arg(inWords(kI32, mixed.w)), given(mixed.w)}) {
    expectRow(op,
              call.with(gatedCodes(gatedHalves(mixed.rows(), 8)))
                  .with({{"limit", 0},
                         {"weight", listOf({weight})},
                         {"weightScale", listOf({packedScales(mixed.ofColumns)})},
                         {"bias", mixed.assist}}),
              kNearExperts);
  }
}

TEST(GroupedMatmulSwigluQuant, FloatingSides) {
  for (const Op& op : {OP(GroupedMatmulSwigluQuantV2), OP(GroupedMatmulSwigluQuantWeightNzV2),
                       OP(GroupedMatmulSwigluQuantWeightNzV2OfVllm)}) {
    for (const aclDataType dtype : kFloat8) {
      const LineScaledExperts sides(dtype, dtype);
      const Named call{{"x", sides.x},
                       {"weight", listOf({sides.w})},
                       {"weightScale", listOf({sides.columnScales()})},
                       {"xScale", sides.ofTokens},
                       {"groupList", expertEnds()}};
      // The sign of a sum of zeros is not fixed, and a code would show it.
      Reals rows = sides.rows();
      for (int64_t i = 0; i < 48; ++i) rows[i] += 0x1p-6;
      expectRow(op, call.with("bias", full(kF32, {3, 16}, 0x1p-6)).with(gatedCodes(gatedHalves(rows, 8), dtype)),
                kNearExperts);
    }
    for (const aclDataType dtype : kMxDTypes) {
      const MxTensor x = MxTensor::drawn(dtype, shapeOfTokens(), 1, 1);
      const MxTensor w = MxTensor::drawn(dtype, shapeOfExperts(), 1, 2);
      const MxTensor want = MxTensor::of(gatedHalves(byExperts(x.values(), w.values()), 8), {4, 8}, dtype, {{4, 8}, 1});
      const Named call{{"x", given(x.codes)}, {"weight", listOf({given(w.codes)})}, {"weightScale", listOf({w.scales})},
                       {"xScale", x.scales},  {"groupList", expertEnds()},          {"dequantMode", 2},
                       {"quantMode", 2}};
      expectCodes(op, call, {{"output", want.codes}, {"outputScale", want.scales}});
    }
  }
}

TEST(GroupedMatmulFinalizeRouting, AddsEachRowToItsToken) {
  const HostTensor shared = eighths(kBF16, {2, kExpertColumns}, 5);
  // Rows 0 and 2 go to token 1, and row 1 to token 0.
  const Named routing{{"groupList", i64({1, 0, 2})},    {"groupListType", 1},    {"logit", f32({2, 3, 0.5, kNaN})},
                      {"rowIndex", i64({1, 0, 1, -7})}, {"sharedInput", shared}, {"sharedInputWeight", 0.25F},
                      {"sharedInputOffset", 1}};
  const auto combined = [&](const Reals& rows) {
    return rounded(kF32, {3, kExpertColumns}, [&](int64_t i) {
      if (i < 16) return 3 * rows[16 + i];
      return realAt(shared, i - 16) / 4 + (i < 32 ? 2 * rows[i - 16] + rows[i + 16] / 2 : 0);
    });
  };
  const LineScaledExperts bytes(kI8, kI8);
  const LineScaledExperts mixed(kI8, ACL_INT4, 2);
  const Named call = routing.with({{"x1", bytes.x},
                                   {"x2", bytes.w},
                                   {"scale", bytes.columnScales()},
                                   {"pertokenScale", bytes.ofTokens},
                                   {"out", combined(bytes.rows())}});
  const Named words = call.with({{"x2", inWords(kI32, mixed.w)},
                                 {"scale", packedScales(mixed.ofColumns)},
                                 {"bias", mixed.assist},
                                 {"out", combined(mixed.rows())}});
  const std::vector<Op> withOffsets{OP(GroupedMatmulFinalizeRoutingV2), OP(GroupedMatmulFinalizeRoutingV3),
                                    OP(GroupedMatmulFinalizeRoutingWeightNzV2)};
  std::vector<Op> all{OP(GroupedMatmulFinalizeRouting), OP(GroupedMatmulFinalizeRoutingWeightNz)};
  all.insert(all.end(), withOffsets.begin(), withOffsets.end());
  for (const Op& op : all) {
    expectRow(op, call, kNearExperts);
    expectRow(op, words, kNearExperts);
    expectRow(op, words.with("x2", given(mixed.w)), kNearExperts);
    for (const aclDataType dtype : {kE4M3, kE2M1}) {
      const MxTensor x = MxTensor::drawn(dtype, shapeOfTokens(), 1, 1);
      const MxTensor w = MxTensor::drawn(dtype, shapeOfExperts(), 1, 2);
      expectRow(op,
                routing.with({{"x1", given(x.codes)},
                              {"x2", given(w.codes)},
                              {"scale", w.scales},
                              {"pertokenScale", x.scales},
                              {"out", combined(byExperts(x.values(), w.values()))}}),
                kNearExperts);
    }
    expectRefusal(op, call.with("sharedInputOffset", 2), {"sharedInputOffset"});
    expectFault(op, call.with("rowIndex", i32({1, 3, 1, 0})).of(op));
  }
  for (const Op& op : withOffsets) {
    expectRow(op, words.with({{"offset", full(kF32, {3, 2, 16}, 0.5)}, {"out", combined(mixed.rows(0.5))}}),
              kNearExperts);
    expectRefusal(op, call.with("offset", blank(kF32, {3, 1, 16})), {"offset"});
  }
}

TEST(GroupedMatmul, MxScalesAndFloatingWeights) {
  const MxTensor x = MxTensor::drawn(kE4M3, shapeOfTokens(), 1, 1);
  const MxTensor w = MxTensor::drawn(kE2M1, shapeOfExperts(), 1, 2);
  const auto giving = [](const Reals& left, const Reals& right) {
    return Named{{"splitItem", 2}, {"out", listOf({rounded(kF32, {4, kExpertColumns}, byExperts(left, right))})}};
  };
  const HostTensor halves = eighths(kF16, shapeOfTokens(), 3);
  const HostTensor scales = eighths(kF16, {3, 2, kExpertColumns}, 4);
  for (const Op& op : {OP(GroupedMatmul), OP(GroupedMatmulV2), OP(GroupedMatmulV3), OP(GroupedMatmulV4),
                       OP(GroupedMatmulV5), OP(GroupedMatmulWeightNz)}) {
    const bool onHost = op.name == OP(GroupedMatmul).name || op.name == OP(GroupedMatmulV2).name;
    // A list on the host must reach the last row.
    const Named ends{{"groupList", onHost ? ints({1, 1, 4}) : Arg(i64({1, 1, 4}))},
                     {"weight", listOf({given(w.codes)})}};
    const auto whole = [&](const Reals& left, const Reals& right) {
      const Reals sums = productOf(left, right, kExpertDepth, kExpertColumns, {0, 2, 2, 2});
      return ends.with({{"splitItem", 2}, {"out", listOf({rounded(kF32, {4, kExpertColumns}, sums)})}});
    };
    const Named ofHalves{{"x", listOf({halves})}};
    expectRow(op, whole(realsOf(halves), w.values()).with(ofHalves).with("antiquantScale", listOf({w.scales})),
              kNearExperts);
    expectRow(op,
              whole(realsOf(halves), timesBlocks(w.codes, scales, 24, 1))
                  .with(ofHalves)
                  .with("antiquantScale", listOf({scales})),
              kNearExperts);
    const Arg pairs = given(codesFor(kE2M1, shapeOfTokens(), valuesOf(x.codes)));
    expectRow(op, whole(valuesOf(x.codes), w.values()).with({{"x", listOf({pairs})}, {"scale", listOf({w.scales})}}),
              kNearExperts);
  }
  const HostTensor bytes = fewCodes(kE5M2, shapeOfExperts(), 5);
  const HostTensor ofTokens = eighths(kF32, {4, 2}, 6);
  const HostTensor ofWeights = eighths(kF32, {3, 2, 2}, 7);
  for (const Op& op : {OP(GroupedMatmulV4), OP(GroupedMatmulV5), OP(GroupedMatmulWeightNz)}) {
    const Named call{{"x", listOf({x.codes})}, {"groupList", expertEnds()}};
    const Named words =
        call.with(giving(x.values(), w.values()))
            .with({{"weight", listOf({inWords(kF32, w.codes)})}, {"perTokenScale", listOf({x.scales})}});
    expectRow(op, words.with("antiquantScale", listOf({turned(w.scales).reshaped({3, 2, kExpertColumns})})),
              kNearExperts);
    expectRow(
        op,
        call.with(giving(timesBlocks(x.codes, ofTokens, 1, 24), timesBlocks(bytes, ofWeights, 24, 8)))
            .with({{"weight", listOf({bytes})}, {"scale", listOf({ofWeights})}, {"perTokenScale", listOf({ofTokens})}}),
        kNearExperts);
  }
}

TEST(QuantGroupedMatmulInplaceAdd, BlocksBeginInEachGroup) {
  const Shape ends{3, 3, 140};
  const MxTensor x = MxTensor::drawn(kE4M3, {2, 141}, 1, 1, ends);
  const MxTensor w = MxTensor::drawn(kE5M2, {141, 2}, 0, 2, ends);
  const HostTensor before = counting(kF32, {3, 2, 2});
  const auto sums = [&](const Reals& left, const Reals& right, const HostTensor& start) {
    return rounded(kF32, before.shape, [&](int64_t i) {
      const int64_t begin = i < 4 ? 0 : ends[i / 4 - 1];
      return realAt(start, i) + sumOver(ends[i / 4] - begin, [&](int64_t k) {
               return left[i / 2 % 2 * 141 + begin + k] * right[(begin + k) * 2 + i % 2];
             });
    });
  };
  const auto expect = [&](const HostTensor& ofX, const HostTensor& ofW, const Reals& left, const Reals& right) {
    expectRow(OP(QuantGroupedMatmulInplaceAdd),
              {x.codes, w.codes, ofX, ofW, i64({3, 0, 137}), becomes(before, sums(left, right, before)), 1, 0},
              kNearExperts);
    expectRow(OP(GroupedMatmulV4),
              Named{{"x", listOf({x.codes})},
                    {"weight", listOf({w.codes})},
                    {"scale", listOf({ofW})},
                    {"perTokenScale", listOf({ofX})},
                    {"groupList", i64({3, 3, 140})},
                    {"splitItem", 2},
                    {"groupType", 2},
                    {"out", listOf({sums(left, right, f32({0}))})}},
              kNearExperts);
  };
  expect(x.scales, w.scales, x.values(), w.values());
  expect(turned(x.scales, 1), w.scales, x.values(), w.values());

  const auto scaled = [&](const HostTensor& codes, const std::function<double(int64_t)>& scaleOf) {
    const Reals plain = valuesOf(codes);
    return realsFrom(282, [&](int64_t i) { return plain[i] * scaleOf(i); });
  };
  const HostTensor ofGroups = f32({2, 9, 0.5});
  const HostTensor ofColumns = eighths(kF32, {3, 2}, 3);
  expect(ofGroups, ofColumns, scaled(x.codes, [](int64_t i) { return i % 141 < 3 ? 2 : 0.5; }),
         scaled(w.codes, [&](int64_t i) { return realAt(ofColumns, i < 6 ? i % 2 : 4 + i % 2); }));
  const BlockNumbers blocks(141, 128, {3, 3, 141});
  const HostTensor ofX = counting(kF32, {2, 4}, 1);
  const HostTensor ofW = counting(kF32, {4, 1}, 2);
  expect(ofX, ofW, scaled(x.codes, [&](int64_t i) { return realAt(ofX, i / 141 * 4 + blocks.ofPlace[i % 141]); }),
         scaled(w.codes, [&](int64_t i) { return realAt(ofW, blocks.ofPlace[i / 2]); }));
}

TEST(QuantMatmulDequant, QuantisesItsLeftSide) {
  // Smoothed, the rows are 127 * (1, -0.5) and 127 * (0.25, 2), whose codes are (127, -64) and (16, 127).
  const Named call{{"x", f16({127, -127, 31.75, 508}, {2, 2})},
                   {"smoothScale", f16({1, 0.5})},
                   {"weight", i8({1, 2, 0, 1}, {2, 2})},
                   {"transposeWeight", true},
                   {"weightScale", f32({0.5, 2})},
                   {"xQuantMode", "pertoken"},
                   {"out", f16({-0.5, -128, 270, 508}, {2, 2})}};
  expectRow(OP(QuantMatmulDequant), call);
  expectRow(OP(QuantMatmulDequant),
            call.with({{"xQuantMode", "pertensor"}, {"out", f16({0, -128, 270, 508}, {2, 2})}}));
  const Named fixed{{"xQuantMode", "pertensor"}, {"xScale", f32({1})}, {"bias", i32({1, 0})}};
  expectRow(OP(QuantMatmulDequant), call.with(fixed).with("out", f16({0, -128, 143.5, 254}, {2, 2})));
  const Named grouped = call.with({{"weight", i8({1, 2, 0, 1, 1, 0, 1, 1}, {2, 2, 2})},
                                   {"weightScale", f32({0.5, 2, 1, 3}, {2, 2})},
                                   {"groupList", i64({1, 2})}});
  for (const Op& op : {OP(QuantGroupedMatmulDequant), OP(QuantGroupedMatmulDequantWeightNZ)}) {
    expectRow(op, grouped.with("out", f16({-0.5, -128, 32, 858}, {2, 2})));
    expectRow(
        op, grouped.with(fixed).with({{"bias", i32({1, 0, 2, 0}, {2, 2})}, {"out", f16({0, -128, 34, 477}, {2, 2})}}));
  }
}

}  // namespace
}  // namespace foothill::test
