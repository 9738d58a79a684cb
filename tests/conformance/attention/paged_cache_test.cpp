#include "tests/support/harness.h"
#include "tests/support/named.h"

namespace foothill::test {
namespace {

// Two blocks of two slots. A key has two numbers, and a value one.
Named threeTokens(const HostTensor& slots) {
  return {{"key", f16({1, 2, 3, 4, 5, 6}, {3, 1, 2})}, {"value", f16({7, 8, 9}, {3, 1, 1})}, {"slotMapping", slots}};
}

Named cachesBecoming(const std::vector<Number>& keys, const std::vector<Number>& values) {
  return {{"keyCacheRef", becomes(counting(kF16, {2, 2, 1, 2}, 20), f16(keys, {2, 2, 1, 2}))},
          {"valueCacheRef", becomes(counting(kF16, {2, 2, 1, 1}, 30), f16(values, {2, 2, 1, 1}))}};
}

TEST(ScatterPaKvCache, WritesEachTokenToItsSlot) {
  const Op& op = OP(ScatterPaKvCache);
  expectRow(op, threeTokens(i32({3, 0, 2}))
                    .with(cachesBecoming({3, 4, 22, 23, 5, 6, 1, 2}, {8, 31, 9, 7}))
                    .with("cacheMode", "Norm"));
  expectRow(op, threeTokens(i64({-1, 1, -1})).with(cachesBecoming({20, 21, 3, 4, 24, 25, 26, 27}, {30, 8, 32, 33})), {},
            "a negative slot is skipped");
  expectRow(op, threeTokens(i32({-1, 0, -1})).with(cachesBecoming({3, 4, 22, 23, 24, 25, 26, 27}, {8, 31, 32, 33})), {},
            "also beside slot 0");
  expectRow(
      op,
      threeTokens(i32({3, -1, 0}))
          .with({{"cacheMode", "PA_NZ"},
                 {"keyCacheRef",
                  becomes(counting(kF16, {2, 2, 2, 1}, 20), f16({5, 21, 6, 23, 24, 1, 26, 2}, {2, 2, 2, 1}))},
                 {"valueCacheRef", becomes(counting(kF16, {2, 1, 2, 1}, 30), f16({9, 31, 32, 7}, {2, 1, 2, 1}))}}),
      {}, "in pieces");
}

TEST(ScatterPaKvCache, KeepsTheBitsOfEveryDType) {
  for (const aclDataType dtype : {kE4M3, kHiF8, kU16, kBF16, kU32}) {
    HostTensor cache = blank(dtype, {1, 2, 1, 1});
    std::ranges::fill(cache.bytes, 0xFF);
    HostTensor token = blank(dtype, {2, 1, 1});
    std::ranges::fill(token.bytes, 0xFD);
    Call call(OP(ScatterPaKvCache), Named{{"key", token},
                                          {"value", token},
                                          {"slotMapping", i32({1, -1})},
                                          {"keyCacheRef", becomes(cache, cache)},
                                          {"valueCacheRef", becomes(cache, cache)}}
                                        .of(OP(ScatterPaKvCache)));
    call.run();
    std::fill(cache.bytes.begin() + std::ssize(cache.bytes) / 2, cache.bytes.end(), 0xFD);
    EXPECT_EQ(call.tensor(1).download().bytes, cache.bytes) << dtype;
  }
}

TEST(ScatterPaKvCache, RefusesWhatDoesNotFit) {
  const Op& op = OP(ScatterPaKvCache);
  const Named caches{{"keyCacheRef", blank(kF16, {2, 2, 1, 2})}, {"valueCacheRef", blank(kF16, {2, 2, 1, 1})}};
  expectFault(op, threeTokens(i32({0, 4, 1})).with(caches).of(op), {"4"});
  expectRefusal(op, threeTokens(i32({0, 1})).with(caches), {"slotMapping"});
  expectRefusal(op, threeTokens(i32({0, 1, 2})).with(caches).with("keyCacheRef", blank(kF16, {2, 2, 2, 1})),
                {"keyCacheRef"});
}

TEST(ScatterPaCache, WritesOneCache) {
  expectRow(OP(ScatterPaCache),
            {f16({7, 8, 9}, {3, 1, 1}), becomes(counting(kF16, {2, 2, 1, 1}), f16({9, 1, 2, 7}, {2, 2, 1, 1})),
             i32({3, -1, 0}), nullptr, nullptr, nullptr, "Norm"});
}

TEST(GatherPaKvCache, ReadsEachSequenceInTurn) {
  const Op& op = OP(GatherPaKvCache);
  const auto giving = [](const std::vector<Number>& keys, const std::vector<Number>& values) {
    return Named{{"keyCache", counting(kF16, {3, 2, 1, 1}, 10)},
                 {"valueCache", counting(kI8, {3, 2, 1, 1}, 20)},
                 {"blockTables", i32({2, 0, 1, -1}, {2, 2})},
                 {"seqLens", i32({3, 1})},
                 {"keyRef", becomes(full(kF16, {5, 1, 1}, 9), f16(keys, {5, 1, 1}))},
                 {"valueRef", becomes(full(kI8, {5, 1}, 9), i8(values, {5, 1}))}};
  };
  const Named plain = giving({14, 15, 10, 12, 9}, {24, 25, 20, 22, 9});
  expectRow(op, plain);
  expectRow(op, plain.with({{"seqLens", i32({0, 3, 4})}, {"isSeqLensCumsum", true}}));
  expectRow(op, giving({10, 11, 0, 0, 9}, {20, 21, 0, 0, 9}).with("seqOffset", i32({3, 2})), {}, "missing blocks");
  expectRow(op,
            giving({14, 15, 10, 12, 13}, {24, 25, 20, 22, 23})
                .with({{"seqLens", i64({3, 99})},
                       {"cacheMode", "PA_NZ"},
                       {"keyCache", counting(kF16, {3, 1, 2, 1}, 10)},
                       {"valueCache", counting(kI8, {3, 1, 2, 1}, 20)}}),
            {}, "in pieces, and cut off at the last row");
  expectFault(op, plain.with("seqLens", i32({-1, 1})).of(op), {"-1"});
  expectRefusal(op, plain.with("isSeqLensCumsum", true), {"seqLens"});
}

}  // namespace
}  // namespace foothill::test
