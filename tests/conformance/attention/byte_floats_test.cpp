// Attention on 8-bit floats.
#include "tests/conformance/attention/attending.h"
#include "tests/support/byte_formats.h"

namespace foothill::test {
namespace {

// Codes of E4M3 whose magnitudes are from 1/4 to 1.
Field e4m3CodesFrom(uint64_t seed) {
  return [x = seededField(seed)](int64_t n, int64_t h, int64_t i, int64_t j) {
    return 0x30 + 8 * x(n, h, i, j) + (x(n, h, i, j + 9) < 0 ? 0x80 : 0);
  };
}

HostTensor asE4M3(const std::string& layout, const Lengths& lengths, int64_t heads, int64_t size, const Field& codes) {
  HostTensor bytes = laidOut(kU8, layout, lengths, lengths[0], heads, size, codes);
  bytes.dtype = kE4M3;
  return bytes;
}

double scaleOfTokenBlock(int64_t n, int64_t h, int64_t block, int64_t /*unused*/) {
  return static_cast<double>(2 + n + h + 3 * block) / 4;
}

Field decodedByBlocks(const Field& codes, int64_t block) {
  return [=](int64_t n, int64_t h, int64_t i, int64_t j) {
    return valueOfCode(kE4M3, static_cast<uint8_t>(codes(n, h, i, j))) * scaleOfTokenBlock(n, h, i / block, 0);
  };
}

void expectQuantisedTraining(int64_t keys, const char* layout, aclDataType dtype) {
  Attending a{
      .queries = {2}, .keys = {keys}, .heads = 2, .groups = 1, .depth = 2, .dtype = dtype, .hasSpareRow = false};
  a.q = decodedByBlocks(e4m3CodesFrom(1), 128);
  a.k = decodedByBlocks(e4m3CodesFrom(2), 128);
  a.v = decodedByBlocks(e4m3CodesFrom(3), 256);
  a.dy = decodedByBlocks(e4m3CodesFrom(4), 128);
  const Attended want = attended(a);
  const HostTensor out = a.ofQueries(layout, want.out, 2, 0);
  const HostTensor ofQueries = tensorOfField(kF32, {1, 2, 1, 1}, scaleOfTokenBlock);
  const Named both{{"query", asE4M3(layout, a.queries, 2, 2, e4m3CodesFrom(1))},
                   {"key", asE4M3(layout, a.keys, 1, 2, e4m3CodesFrom(2))},
                   {"value", asE4M3(layout, a.keys, 1, 2, e4m3CodesFrom(3))},
                   {"dScaleQ", ofQueries},
                   {"dScaleK", tensorOfField(kF32, {1, 1, keys / 128 + 1, 1}, scaleOfTokenBlock)},
                   {"dScaleV", tensorOfField(kF32, {1, 1, 1, 1}, scaleOfTokenBlock)},
                   {"pScale", f32({3})},
                   {"scaleValue", a.scale},
                   {"headNum", 2},
                   {"inputLayout", layout},
                   {"softmaxMax", tensorOfField(kF32, {1, 2, 2, 1}, want.max)},
                   {"softmaxSum", tensorOfField(kF32, {1, 2, 2, 1}, want.sum)}};
  const Named forward = both.with({{"attentionOut", out}, {"softmaxOut", blank(dtype, {0})}});
  expectRow(OP(QuantFlashAttentionScore), forward, a.tolerance());
  expectRefusal(OP(QuantFlashAttentionScore), forward.with("dScaleK", blank(kF32, {1, 1, 3, 1})), {"dScaleK"});
  expectRow(OP(QuantFlashAttentionScoreGrad),
            both.with({{"dy", asE4M3(layout, a.queries, 2, 2, e4m3CodesFrom(4))},
                       {"dScaleDy", ofQueries},
                       {"dsScale", f32({2})},
                       {"attentionIn", out},
                       {"dqOut", a.ofQueries(layout, want.dq, 2, 0)},
                       {"dkOut", a.ofKeys(layout, want.dk, 2, 0)},
                       {"dvOut", a.ofKeys(layout, want.dv, 2, 0)}}),
            a.tolerance());
}

TEST(QuantFlashAttentionScore, ScalesEachBlockOfTokens) {
  expectQuantisedTraining(3, "BNSD", kF16);
  expectQuantisedTraining(130, "BSND", kF32);
}

TEST(FusedInferAttentionScore, TakesAndGivesByteFloats) {
  // Equal keys, so that the result is the mean of the values 2 and 4, times their scale.
  const Named cache{{"keys", listOf({e4m3({0x38, 0x38}, {1, 1, 2, 1})})},
                    {"values", listOf({e4m3({0x40, 0x48}, {1, 1, 2, 1})})},
                    {"keyAntiquantScale", f16({1})},
                    {"valueAntiquantScale", f16({0.5})},
                    {"numHeads", 1},
                    {"scaleValue", 1.0},
                    {"inputLayout", "BNSD"},
                    {"query", f16({1}, {1, 1, 1, 1})}};
  const Op& op = OP(FusedInferAttentionScoreV5);
  expectRow(op, cache.with("attentionOut", f16({1.5}, {1, 1, 1, 1})));
  expectRow(op, cache.with({{"quantScale2", f32({2})}, {"attentionOut", e5m2({0x42}, {1, 1, 1, 1})}}));
}

}  // namespace
}  // namespace foothill::test
