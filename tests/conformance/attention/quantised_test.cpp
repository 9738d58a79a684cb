#include <algorithm>
#include <cmath>

#include "tests/conformance/attention/inferring.h"

namespace foothill::test {
namespace {

// From -8 to 7, so that four bits hold them too.
Field codesFrom(uint64_t seed) {
  return
      [x = seededField(seed)](int64_t n, int64_t h, int64_t i, int64_t j) { return std::min(x(n, h, i, j) * 8, 7.0); };
}

// A scale or an offset that differs only along the axes that `axes` names, of "BNSD".
Field varying(uint64_t seed, const std::string& axes) {
  return [axes, x = seededField(seed)](int64_t n, int64_t h, int64_t i, int64_t j) {
    const auto on = [&](char axis, int64_t place) { return axes.find(axis) != std::string::npos ? place : 0; };
    return (x(on('B', n), on('N', h), on('S', i), on('D', j)) + 2) / 16;
  };
}

struct QuantisedCache {
  std::string axes;
  Field keyCodes = codesFrom(2), keyScale = varying(5, axes), keyOffset = varying(6, axes);
  Field valueCodes = codesFrom(3), valueScale = varying(7, axes), valueOffset = varying(8, axes);

  [[nodiscard]] Attending of(Attending a) const {
    const auto decoded = [](const Field& codes, const Field& scale, const Field& offset) {
      return [=](int64_t n, int64_t h, int64_t i, int64_t j) {
        return (codes(n, h, i, j) + offset(n, h, i, j)) * scale(n, h, i, j);
      };
    };
    a.k = decoded(keyCodes, keyScale, keyOffset);
    a.v = decoded(valueCodes, valueScale, valueOffset);
    return a;
  }
  [[nodiscard]] Entries factors(int mode, const std::function<HostTensor(const Field&)>& tensor) const {
    return {{"keyAntiquantScale", tensor(keyScale)},
            {"keyAntiquantOffset", tensor(keyOffset)},
            {"valueAntiquantScale", tensor(valueScale)},
            {"valueAntiquantOffset", tensor(valueOffset)},
            {"keyAntiquantMode", mode},
            {"valueAntiquantMode", mode}};
  }
  [[nodiscard]] Entries codes(const Attending& a) const {
    return {{"key", tensorOfField(kI8, {2, 2, 19, a.depth}, keyCodes)},
            {"value", tensorOfField(kI8, {2, 2, 19, a.width}, valueCodes)}};
  }
  [[nodiscard]] Entries codes(const Attending& a, const Pages& pages, const char* layout) const {
    return pages.call(a) + Entries{{"key", pages.holding(kI8, layout, keyCodes, a.depth, 2)},
                                   {"value", pages.holding(kI8, layout, valueCodes, a.width, 2)}};
  }
};

const Attending& oneQueryEach() {
  static const Attending kEach{.queries = {1, 1}, .keys = {19, 5}, .hasSpareRow = false};
  return kEach;
}

TEST(QuantisedAttention, EachModeOfScales) {
  const struct {
    int mode;
    const char* axes;
    Shape laid;
    Shape given;
  } rows[] = {{0, "", {1, 1, 1, 1}, {1}},
              {0, "ND", {1, 2, 1, 8}, {1, 16}},
              {1, "BS", {2, 1, 20, 1}, {1, 2, 20}},
              {2, "N", {1, 2, 1, 1}, {2}},
              {3, "BNS", {2, 2, 19, 1}, {2, 2, 19}}};
  for (const auto& row : rows) {
    const QuantisedCache cache{row.axes};
    const Entries factors =
        cache.factors(row.mode, [&](const Field& x) { return tensorOfField(kF16, row.laid, x).reshaped(row.given); });
    const Attending a = cache.of(oneQueryEach());
    expectInference(inferenceCall(a, "BNSD") + cache.codes(a) + factors, a.tolerance(), row.axes);
    const Attending prompts = cache.of({.queries = {6, 1}, .keys = a.keys});
    expectInference(inferenceCall(prompts, "TND") + cache.codes(a, Pages(a, 16), "NZ") + factors, a.tolerance(),
                    row.axes);
  }
}

TEST(QuantisedAttention, ScalesInPages) {
  for (const int mode : {4, 5}) {
    const QuantisedCache cache{mode == 4 ? "BS" : "BNS"};
    const Attending a = cache.of(oneQueryEach());
    const Pages pages(a, 16);
    const Entries factors = cache.factors(mode, [&](const Field& x) {
      return pages.holding(kF32, "BNSD", x, 1, mode - 3).reshaped(mode == 4 ? Shape{4, 16} : Shape{4, 2, 16});
    });
    expectInference(inferenceCall(a, "BSH") + cache.codes(a, pages, "BSH") + factors, a.tolerance());
  }
}

TEST(QuantisedAttention, OneTensorScalesKeysAndValuesOfEightBitsOrFour) {
  const QuantisedCache cache{"ND"};
  const Attending a = cache.of(oneQueryEach());
  const auto both = [](const Field& ofKey, const Field& ofValue) {
    return tensorOfField(kF16, {2, 2, 1, 8}, [&](int64_t half, int64_t h, int64_t, int64_t d) {
      return (half == 0 ? ofKey : ofValue)(0, h, 0, d);
    });
  };
  const Entries call =
      inferenceCall(a, "BNSD") + Entries{{"antiquantScale", both(cache.keyScale, cache.valueScale)},
                                         {"antiquantOffset", both(cache.keyOffset, cache.valueOffset)}};
  expectInference(call + cache.codes(a), a.tolerance());

  const auto inWords = [](const Field& codes) {
    return tensorOfField(kI32, {2, 2, 19, 1}, [&](int64_t n, int64_t h, int64_t j, int64_t) {
      uint32_t word = 0;
      for (int d = 0; d < 8; ++d) word |= static_cast<uint32_t>(static_cast<int>(codes(n, h, j, d)) & 15) << 4 * d;
      return static_cast<int32_t>(word);
    });
  };
  expectInference(call + Entries{{"key", inWords(cache.keyCodes)}, {"value", inWords(cache.valueCodes)}},
                  a.tolerance());
  const auto inNibbles = [](const Field& codes) {
    const std::vector<int8_t> bytes = tensorOfField(kI8, {2, 2, 19, 8}, codes).as<int8_t>();
    return nibbles(ACL_INT4, {bytes.begin(), bytes.end()}, {2, 2, 19, 8});
  };
  expectInference(call + Entries{{"key", inNibbles(cache.keyCodes)}, {"value", inNibbles(cache.valueCodes)}},
                  a.tolerance());
}

TEST(QuantisedAttention, TheResultIsRoundedAndSaturated) {
  const HostTensor values = f16({0.25, 0.75, 100, -100}, {1, 1, 4});
  expectInference({{"query", f16({0, 0, 0, 0}, {1, 1, 4})},
                   {"key", values},
                   {"value", values},
                   {"numHeads", 2},
                   {"inputLayout", "BSH"},
                   {"quantScale2", f32({6, 2, 2, 4})},
                   {"quantOffset2", f32({1, 0, 0, 3})},
                   {"attentionOut", i8({2, 2, 127, -128}, {1, 1, 4})}},
                  {});
}

TEST(QuantisedAttention, IntegerQueriesHaveThreeScales) {
  Attending a = oneQueryEach();
  a.dtype = kF16;
  a.q = codesFrom(1);
  a.k = codesFrom(2);
  a.v = [x = codesFrom(3)](int64_t n, int64_t h, int64_t i, int64_t j) { return x(n, h, i, j) / 4; };
  a.scale = 0.25 / 16;
  const Entries call =
      inferenceCall(a, "BNSD") + QuantisedCache{}.codes(a) +
      Entries{{"query", tensorOfField(kI8, {2, 4, 1, 8}, a.q)}, {"scaleValue", 0.25}, {"quantScale1", f32({128})}};
  expectInference(call + Entries{{"deqScale1", f32({1.0 / 16})}, {"deqScale2", f32({1.0 / 512})}}, a.tolerance());
  expectInference(call + Entries{{"deqScale1", u64({0x40003D800000})}, {"deqScale2", u64({0x3B000000})}}, a.tolerance(),
                  "the lower half holds an F32");
}

TEST(QuantisedAttention, ALatentCacheScalesItsRotaryPartsToo) {
  Attending a{.queries = {2, 1},
              .keys = {17, 3},
              .heads = 2,
              .groups = 1,
              .depth = 192,
              .width = 128,
              .dtype = kBF16,
              .scale = 1.0 / 16};
  const Field ofQuery = varying(5, "BNS");
  a.q = [=, x = codesFrom(1)](int64_t n, int64_t h, int64_t i, int64_t j) {
    return x(n, h, i, j) * ofQuery(n, h, i, j) / 8;
  };
  a.k = codesFrom(2);
  a.v = [x = codesFrom(3)](int64_t n, int64_t h, int64_t i, int64_t j) { return x(n, h, i, j) / 4; };
  const Pages pages(a, 32);
  const Entries call{{"query", laidOut(kI8, "TND", a.queries, 4, 2, 128, codesFrom(1))},
                     {"queryRope", a.ofQueries("TND", columnsFrom(codesFrom(1), 128), 64, 0)},
                     {"key", pages.holding(kI8, "NZ", a.k, 128, 1)},
                     {"keyRope", pages.holding(kBF16, "NZ", columnsFrom(a.k, 128), 64, 1)},
                     {"value", pages.holding(kI8, "NZ", codesFrom(3), 128, 1)},
                     {"dequantScaleQuery", laidOut(kF32, "TND", a.queries, 4, 2, 1, ofQuery).reshaped({4, 2})},
                     {"queryQuantMode", 3},
                     {"keyAntiquantScale", f32({0.125})},
                     {"valueAntiquantScale", f32({0.25})}};
  for (const Op& op : {OP(FusedInferAttentionScoreV4), OP(FusedInferAttentionScoreV5)}) {
    expectRowIn(kDense, op, inferenceArgs(op, inferenceCall(a, "TND") + pages.call(a) + call), a.tolerance());
  }
}

}  // namespace
}  // namespace foothill::test
