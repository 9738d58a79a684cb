// The operators that rotate queries and keys together, and those that then write caches.
#include "tests/support/harness.h"
#include "tests/support/named.h"
#include "tests/support/reals.h"

namespace foothill::test {
namespace {

constexpr Tolerance kNearTurn{.ulps = 1, .absolute = 1e-5};

// Angles for each token, which has `heads` heads of `size` values.
struct TokenAngles {
  HostTensor cos;
  HostTensor sin;

  [[nodiscard]] Reals turned(const Reals& x, int64_t heads, int64_t size, int64_t span) const {
    const int64_t length = cos.shape.back();
    return realsFrom(std::ssize(x), [&](int64_t i) {
      const int64_t j = i % size;
      if (j >= length) return x[i];
      const int64_t angle = i / (heads * size) * length + j;
      return x[i] * realAt(cos, angle) + (j / span % 2 == 0 ? -x[i + span] : x[i - span]) * realAt(sin, angle);
    });
  }
  [[nodiscard]] HostTensor turned(const HostTensor& x, int64_t heads, int64_t size, int64_t span) const {
    return rounded(x.dtype, x.shape, turned(realsOf(x), heads, size, span));
  }
  // With the first 64 of each head rearranged, even ones first.
  [[nodiscard]] Reals interleaved(const Reals& x, int64_t size) const {
    const auto arranged = [&](int64_t i) {
      return i % size < 64 ? x[i - i % size + i % 32 * 2 + i % size / 32] : x[i];
    };
    return turned(realsFrom(std::ssize(x), arranged), 1, size, 32);
  }
};

TokenAngles anglesOfShape(const Shape& shape) {
  return {seeded(20, kF16, shape, -1, 1), seeded(21, kF16, shape, -1, 1)};
}

Reals columnsOf(const Reals& x, int64_t width, int64_t first, int64_t count) {
  return realsFrom(std::ssize(x) / width * count, [&](int64_t i) { return x[i / count * width + first + i % count]; });
}

Reals scaledAndShifted(const Reals& x, const HostTensor& scale, const HostTensor& offset, bool divides = false) {
  return realsFrom(std::ssize(x), [&](int64_t i) {
    return (divides ? x[i] / realAt(scale, i) : x[i] * realAt(scale, i)) + realAt(offset, i);
  });
}

// A cache of nines that takes the tokens. Each of its blocks is [pieces, slots, piece]; a piece of 0 is a whole token.
Arg cacheTaking(aclDataType dtype, const Shape& shape, const Reals& tokens, const std::vector<int64_t>& slots,
                int64_t blockSize = 1, int64_t piece = 0) {
  const int64_t width = std::ssize(tokens) / std::ssize(slots);
  if (piece == 0) piece = width;
  Reals after(elementCount(shape), 9);
  for (int64_t i = 0; i < std::ssize(tokens); ++i) {
    const int64_t slot = slots[i / width];
    if (slot < 0) continue;
    after[slot / blockSize * blockSize * width + (i % width / piece * blockSize + slot % blockSize) * piece +
          i % piece] = tokens[i];
  }
  return becomes(full(dtype, shape, 9), rounded(dtype, shape, after));
}

TEST(ApplyRotaryPosEmb, RotatesQueriesAndKeysInPlace) {
  const HostTensor q = seeded(1, kF16, {1, 3, 2, 64});
  const HostTensor k = seeded(2, kF16, {1, 3, 1, 64});
  const auto call = [&](const TokenAngles& angles, int64_t span) {
    return Named{{"queryRef", becomes(q, angles.turned(q, 2, 64, span))},
                 {"keyRef", becomes(k, angles.turned(k, 1, 64, span))},
                 {"cos", angles.cos},
                 {"sin", angles.sin},
                 {"layout", 1}};
  };
  const TokenAngles whole = anglesOfShape({1, 3, 1, 64});
  const Op& op = OP(ApplyRotaryPosEmbV2);
  expectRow(OP(ApplyRotaryPosEmb), call(whole, 32), kNearTurn);
  expectRow(op, call(whole, 32).with("rotaryMode", "half"), kNearTurn);
  expectRow(op, call(whole, 16).with({{"rotaryMode", "quarter"}, {"layout", 2}}), kNearTurn);
  expectRow(op, call(anglesOfShape({1, 3, 1, 8}), 1).with("rotaryMode", "interleave"), kNearTurn,
            "a part of each head");
  expectRefusal(op, call(whole, 32).with("layout", 3), {"keyRef"});

  const HostTensor x = f32({1, 2, 3, 4}, {1, 2, 1, 2});
  const Arg turned = becomes(x, f32({-2, 1, -4, 3}, x.shape));
  expectRow(op, {turned, turned, full(kF32, {1, 1, 1, 2}, 0), full(kF32, {1, 1, 1, 2}, 1), 3, nullptr});
  const Arg packed = becomes(q.reshaped({3, 2, 64}), whole.turned(q, 2, 64, 32).reshaped({3, 2, 64}));
  expectRow(op, {packed, packed, whole.cos.reshaped({3, 1, 64}), whole.sin.reshaped({3, 1, 64}), 4, "half"}, kNearTurn);
}

TEST(InterleaveRope, PairsNeighboursAndGivesHalves) {
  const HostTensor x = seeded(1, kF16, {2, 1, 3, 64});
  const TokenAngles angles = anglesOfShape(x.shape);
  expectRow(OP(InterleaveRope), {x, angles.cos, angles.sin, rounded(kF16, x.shape, angles.interleaved(realsOf(x), 64))},
            kNearTurn);
}

TEST(RopeWithSinCosCache, TakesEachAngleFromItsRowOfPositions) {
  const HostTensor cache = seeded(1, kF32, {5, 16}, -1, 1);
  const HostTensor q = seeded(2, kF32, {2, 64});
  const HostTensor k = seeded(3, kF32, {2, 32});
  const auto call = [&](const HostTensor& positions, const std::vector<int64_t>& rowOfAngle, bool neox) {
    const auto looked = [&](int64_t first) {
      return rounded(kF32, {2, 16}, [&](int64_t i) {
        const int64_t angle = neox ? i % 8 : i % 16 / 2;
        const auto position = static_cast<int64_t>(realAt(positions, rowOfAngle[angle] * 2 + i / 16));
        return realAt(cache, position * 16 + first + angle);
      });
    };
    const TokenAngles angles{looked(0), looked(8)};
    return Named{{"positions", positions},
                 {"queryIn", q},
                 {"keyIn", k},
                 {"cosSinCache", cache},
                 {"headSize", 32},
                 {"isNeoxStyle", neox},
                 {"queryOut", angles.turned(q, 2, 32, neox ? 8 : 1)},
                 {"keyOut", angles.turned(k, 1, 32, neox ? 8 : 1)}};
  };
  const std::vector<int64_t> firstRow(8);
  const HostTensor three = i64({4, 0, 1, 2, 3, 1}, {3, 2});
  for (const Op& op : {OP(RopeWithSinCosCache), OP(RopeWithSinCosCacheV2)}) {
    expectRow(op, call(i64({3, 1}), firstRow, true).with("mropeSection", ints({0, 0, 0})), kNearTurn);
    expectRow(op, call(i32({3, 1}), firstRow, false), kNearTurn);
    expectRow(op, call(three, {0, 0, 0, 1, 1, 1, 2, 2}, true).with("mropeSection", ints({3, 3, 2})), kNearTurn);
    expectRefusal(op, call(three, firstRow, true).with("mropeSection", ints({3, 3, 3})), {"mropeSection"});
    expectFault(op, call(i64({3, 1}), firstRow, true).with("positions", i64({5, 0})).of(op), {"5"});
  }
  expectRow(OP(RopeWithSinCosCacheV2),
            call(three, {0, 1, 2, 0, 1, 2, 0, 0}, true).with({{"mropeSection", ints({4, 2, 2})}, {"cacheMode", 1}}),
            kNearTurn);
}

TEST(Chip910BRopeWithSinCosCache, TakesWholeRunsOf64Bytes) {
  const auto call = [](int64_t length) {
    const HostTensor x = blank(kF16, {1, 32});
    return Named{{"positions", i64({0})}, {"queryIn", x},  {"keyIn", x}, {"cosSinCache", blank(kF16, {1, length})},
                 {"headSize", 32},        {"queryOut", x}, {"keyOut", x}};
  };
  for (const Op& op : {OP(RopeWithSinCosCache), OP(RopeWithSinCosCacheV2)}) {
    expectAccepted(op, call(32));
    expectRefusal(op, call(16), {"multiples of 32"});
  }
}

// Two sequences of three tokens, and caches of eight slots.
class KvRmsNormRopeCache : public testing::Test {
 protected:
  [[nodiscard]] Named into(const char* mode, const HostTensor& index, const std::vector<int64_t>& slots,
                           int64_t piece = 0) const {
    const auto shape = [&](int64_t width) { return mode[0] == 'N' ? Shape{2, 1, 4, width} : Shape{4, 2, 1, width}; };
    return common.with({{"cacheMode", mode},
                        {"index", index},
                        {"kCacheRef", cacheTaking(kF16, shape(64), keys, slots, 2, piece)},
                        {"ckvCacheRef", cacheTaking(kF16, shape(512), values, slots, 2, piece)}});
  }

  const HostTensor kv = seeded(1, kF16, {2, 1, 3, 576});
  const HostTensor gamma = seeded(2, kF16, {512});
  const TokenAngles angles = anglesOfShape({2, 1, 3, 64});
  const Reals keys = angles.interleaved(columnsOf(realsOf(kv), 576, 512, 64), 64);
  const Reals values = rmsNormalised(columnsOf(realsOf(kv), 576, 0, 512), gamma, 0.01);
  const Named common{{"kv", kv}, {"gamma", gamma}, {"cos", angles.cos}, {"sin", angles.sin}, {"epsilon", 0.01}};
  const std::vector<int64_t> scattered{7, -1, 0, 2, 5, 4};
  const HostTensor slotIndex = i64({7, -1, 0, 2, 5, 4});
};

TEST_F(KvRmsNormRopeCache, WritesEachKindOfCache) {
  const Op& op = OP(KvRmsNormRopeCache);
  expectRow(op, into("Norm", i64({3, -1, 0, 0, 1, 2}, {2, 3}), {3, -1, 0, 4, 5, 6}), kNearTurn);
  expectRow(op, into("PA_BLK_BNSD", i64({6, 0, -1, 2}), {6, 7, 0, -1, -1, 2}), kNearTurn);
  expectRow(op, into("PA_NZ", slotIndex, scattered, 16), kNearTurn);
  expectRow(op, into("PA_BLK_NZ", i64({6, 0, 4, 2}), {6, 7, 0, 4, 5, 2}, 16), kNearTurn);
  expectFault(op, into("Norm", i64({4, 1, 0, 0, 1, 2}, {2, 3}), scattered).of(op), {"4"});
  expectRefusal(op, into("PA", slotIndex, scattered).with("ckvScale", f32({1})), {"ckvScale"});
}

TEST_F(KvRmsNormRopeCache, NeedsNoCopyOfACacheInPieces) {
  if (isReferenceBackend() || isPlugInBackend() || isCheckingMode())
    GTEST_SKIP() << "It needs the cpu backend's scatter";
  const Op& op = OP(KvRmsNormRopeCache);
  const HostTensor large = blank(kF16, {16, 64, 1, 512});
  Call call(op, into("PA_NZ", slotIndex, scattered)
                    .with({{"kCacheRef", blank(kF16, {16, 64, 1, 64})}, {"ckvCacheRef", large}})
                    .of(op));
  ASSERT_EQ(call.prepare(), ACLNN_SUCCESS);
  EXPECT_LT(call.workspaceSize(), large.bytes.size() / 8);
}

TEST_F(KvRmsNormRopeCache, QuantisesOnlyWhatItCaches) {
  const HostTensor scale = seeded(3, kF32, {64}, 20, 90);
  const HostTensor offset = seeded(4, kF32, {64});
  const Named call =
      into("PA_NZ", slotIndex, scattered)
          .with(
              {{"kRopeScale", scale},
               {"kRopeOffset", offset},
               {"ckvScale", f32({8})},
               {"cKvOffset", f32({1})},
               {"kCacheRef", cacheTaking(kI8, {4, 2, 1, 64}, scaledAndShifted(keys, scale, offset), scattered, 2, 32)},
               {"ckvCacheRef",
                cacheTaking(kI8, {4, 2, 1, 512}, scaledAndShifted(values, f32({8}), f32({1})), scattered, 2, 32)},
               {"isOutputKv", true},
               {"kRopeOut", rounded(kF16, {2, 1, 3, 64}, keys)},
               {"cKvOut", rounded(kF16, {2, 1, 3, 512}, values)}});
  for (const Op& op : {OP(KvRmsNormRopeCache), OP(KvRmsNormRopeCacheV2)}) {
    expectRow(op, into("PA", slotIndex, scattered), kNearTurn);
    expectRow(op, call, kNearTurn);
  }
  const HostTensor ones = full(kF16, {1, 1, 1, 2}, 1);
  expectRow(OP(KvRmsNormRopeCache),
            Named{{"kv", f16({1, 1, 2, 3}, {1, 1, 1, 4})},
                  {"gamma", f16({1, 2})},
                  {"cos", ones},
                  {"sin", ones},
                  {"index", i64({0}, {1, 1})},
                  {"kRopeScale", f32({1})},
                  {"ckvScale", f32({2})},
                  {"kCacheRef", e4m3({0xB8, 0x4A}, ones.shape)},
                  {"ckvCacheRef", e4m3({0x40, 0x48}, ones.shape)}},
            {}, "8-bit floats");
}

TEST_F(KvRmsNormRopeCache, NormalisesWholeKeysBesideSeparateValues) {
  const HostTensor k = seeded(5, kF16, {2, 1, 3, 192});
  const HostTensor v = seeded(6, kF16, {2, 1, 3, 128});
  const HostTensor weights = seeded(7, kF16, {192});
  const Reals turned = angles.interleaved(rmsNormalised(realsOf(k), weights, 0.01), 192);
  expectRow(OP(KvRmsNormRopeCacheV2),
            into("PA_BNSD", slotIndex, scattered)
                .with({{"kv", k},
                       {"v", v},
                       {"gamma", weights},
                       {"kCacheRef", cacheTaking(kF16, {4, 2, 1, 192}, turned, scattered)},
                       {"ckvCacheRef", cacheTaking(kF16, {4, 2, 1, 128}, realsOf(v), scattered)}}),
            kNearTurn);
}

TEST(QkvRmsNormRopeCache, DividesByTheScalesOfEachHead) {
  const HostTensor qkv = seeded(1, kF16, {2, 56});
  const HostTensor qGamma = seeded(2, kF16, {8});
  const HostTensor kGamma = seeded(3, kF16, {8});
  const HostTensor scale = seeded(4, kF32, {2, 8}, 0.01, 0.05);
  const HostTensor offset = seeded(5, kF32, {2, 8});
  const TokenAngles angles = anglesOfShape({2, 8});
  const Reals q = angles.turned(rmsNormalised(columnsOf(realsOf(qkv), 56, 0, 24), qGamma, 0.01), 3, 8, 4);
  const Reals k = angles.turned(rmsNormalised(columnsOf(realsOf(qkv), 56, 24, 16), kGamma, 0.01), 2, 8, 4);
  const Reals v = columnsOf(realsOf(qkv), 56, 40, 16);
  const auto cache = [](aclDataType dtype, const Reals& x) {
    return cacheTaking(dtype, {2, 4, 3, 4}, x, {4, 2}, 3, 4);
  };
  const Named call{{"qkv", qkv},
                   {"qGamma", qGamma},
                   {"kGamma", kGamma},
                   {"cos", angles.cos},
                   {"sin", angles.sin},
                   {"index", i64({4, 2})},
                   {"qOut", rounded(kF16, {2, 24}, q)},
                   {"kCacheRef", cache(kF16, k)},
                   {"vCacheRef", cache(kF16, v)},
                   {"qkvSize", ints({1, 2, 7, 8})},
                   {"headNums", ints({3, 2, 2})},
                   {"epsilon", 0.01},
                   {"cacheMode", "PA_NZ"}};
  const Op& op = OP(QkvRmsNormRopeCache);
  expectRow(op, call, kNearTurn);
  expectRow(op,
            call.with({{"kScale", scale},
                       {"kOffset", offset},
                       {"vScale", scale},
                       {"vOffset", f32({2})},
                       {"kCacheRef", cache(kI8, scaledAndShifted(k, scale, offset, true))},
                       {"vCacheRef", cache(kI8, scaledAndShifted(v, scale, f32({2}), true))},
                       {"qOutBeforeQuant", rounded(kF16, {2, 24}, q)},
                       {"kOutBeforeQuant", rounded(kF16, {2, 16}, k)},
                       {"vOutBeforeQuant", rounded(kF16, {2, 16}, v)}}),
            kNearTurn);
  expectRefusal(op, call.with("headNums", ints({3, 2, 1})), {"headNums"});
}

TEST(DequantRopeQuantKvcache, WritesRunsOrPages) {
  const HostTensor scale = seeded(2, kF32, {4}, 5, 30);
  const HostTensor offset = seeded(3, kF32, {4});
  const TokenAngles angles = anglesOfShape({2, 2, 1, 4});
  const auto call = [&](const Reals& x, const std::vector<int64_t>& slots) {
    const Reals k = angles.turned(columnsOf(x, 16, 8, 4), 1, 4, 2);
    const Reals v = columnsOf(x, 16, 12, 4);
    return Named{{"cos", angles.cos},
                 {"sin", angles.sin},
                 {"scaleK", scale},
                 {"scaleV", f32({7})},
                 {"offsetK", offset},
                 {"offsetV", f32({0.25})},
                 {"sizeSplits", ints({8, 4, 4})},
                 {"kvOutput", true},
                 {"kCacheRef", cacheTaking(kI8, {2, 3, 1, 4}, scaledAndShifted(k, scale, offset), slots)},
                 {"vCacheRef", cacheTaking(kI8, {2, 3, 1, 4}, scaledAndShifted(v, f32({7}), f32({0.25})), slots)},
                 {"qOut", rounded(kF16, {2, 2, 2, 4}, angles.turned(columnsOf(x, 16, 0, 8), 2, 4, 2))},
                 {"kOut", rounded(kF16, {2, 2, 1, 4}, k)},
                 {"vOut", rounded(kF16, {2, 2, 1, 4}, v)}};
  };
  const Op& op = OP(DequantRopeQuantKvcache);
  const HostTensor x = seeded(1, kF16, {2, 2, 16});
  const Named runs = call(realsOf(x), {1, 2, 3, 4}).with({{"x", x}, {"indices", i32({1, 0})}});
  expectRow(op, runs, kNearTurn);
  expectFault(op, runs.with("indices", i32({2, 0})).of(op), {"3"});

  const HostTensor sums = seeded(4, kI32, x.shape, -90, 90);
  const HostTensor ofColumns = seeded(5, kF32, {16}, 0.01, 0.02);
  const HostTensor ofRows = f32({1, 2, 0.5, 1.5});
  const HostTensor bias = counting(kI32, {16});
  const Reals real = realsFrom(64, [&](int64_t i) {
    return (realAt(sums, i) + realAt(bias, i)) * realAt(ofColumns, i) * realAt(ofRows, i / 16);
  });
  expectRow(op,
            call(real, {5, 0, -1, 2})
                .with({{"x", sums},
                       {"weightScale", ofColumns},
                       {"activationScale", ofRows},
                       {"bias", bias},
                       {"indices", i32({5, 0, -1, 2})},
                       {"cacheMode", "page"}}),
            kNearTurn);
}

TEST(ScatterList, WritesEachMemberAtItsOwnPlace) {
  const Op& op = OP(ScatterList);
  const HostTensor before = counting(kF16, {1, 3, 2});
  const auto members = [&](const std::vector<Number>& first, const std::vector<Number>& second) {
    return listOf({becomes(before, f16(first, before.shape)), becomes(before, f16(second, before.shape))});
  };
  const HostTensor rows = counting(kF16, {2, 1, 2, 2}, 10);
  expectRow(op, {members({0, 1, 10, 11, 12, 13}, {14, 15, 16, 17, 4, 5}), i32({1, 0}), rows, nullptr, "update", -2});
  expectRow(op, {members({0, 1, 2, 3, 4, 5}, {0, 13, 2, 14, 4, 15}), i64({-1, 1}), counting(kF16, {2, 1, 3, 1}, 10),
                 u8({0, 1}), "update", -1});
  const Arg same = members({0, 1, 2, 3, 4, 5}, {0, 1, 2, 3, 4, 5});
  expectRefusal(op, {same, i32({1, 0}), rows, nullptr, "update", -1}, kInvalid, {"varRef[0]"});
}

}  // namespace
}  // namespace foothill::test
