#include "tests/support/harness.h"
#include "tests/support/named.h"
#include "tests/support/reals.h"

namespace foothill::test {
namespace {

constexpr Tolerance kPrologTolerance = within(2e-5, 2e-5);

// Rows of x, with `first` to `first + count` of the columns of w, times those of its scales if it has any.
Reals prologProduct(const Reals& x, const HostTensor& w, int64_t first, int64_t count, const HostTensor* scales) {
  const int64_t depth = w.shape[0];
  return realsFrom(std::ssize(x) / depth * count, [&](int64_t i) {
    const int64_t column = first + i % count;
    const double sum =
        sumOver(depth, [&](int64_t d) { return x[i / count * depth + d] * realAt(w, d * w.shape[1] + column); });
    return sum * (scales != nullptr ? realAt(*scales, column) : 1);
  });
}

Reals timesFactors(Reals x, const HostTensor& factors, int64_t run = 1) {
  for (int64_t i = 0; i < std::ssize(x); ++i) x[i] *= realAt(factors, i / run);
  return x;
}

// Three tokens of 5, latent queries of 3, and two heads. A head has 2 plain numbers and 4 rotary ones, and a key 4
// and 4.
struct PrologModel {
  enum Weights : uint8_t { kFloats, kOneInt8, kAllInt8 };

  Weights weights = kFloats;
  double queryFactor = 1;
  double keyFactor = 1;
  HostTensor x = matrix(weights == kAllInt8, {3, 5}, 1);
  HostTensor down = matrix(weights == kAllInt8, {5, 3}, 2);
  HostTensor up = matrix(weights != kFloats, {3, 12}, 3);
  HostTensor absorbed = matrix(false, {2, 2, 4}, 4);
  HostTensor ofKeys = matrix(weights == kAllInt8, {5, 8}, 5);
  HostTensor queryGamma = matrix(false, {3}, 6), keyGamma = matrix(false, {4}, 7);
  HostTensor sin = matrix(false, {3, 4}, 8), cos = matrix(false, {3, 4}, 9);
  HostTensor xScales = scales({3, 1}), downScales = scales({1, 3}), upScales = scales({1, 12}),
             keyScales = scales({1, 8});
  HostTensor smooth = seeded(10, kF32, {1, 3}, 0.5, 2);

  static HostTensor matrix(bool isInt8, const Shape& shape, uint64_t seed) {
    return isInt8 ? seeded(seed, kI8, shape, -100, 100) : seeded(seed, kF32, shape, -1, 1);
  }
  static HostTensor scales(const Shape& shape) { return seeded(11, kF32, shape, 0.005, 0.02); }

  [[nodiscard]] Reals projected(const HostTensor& w, int64_t first, int64_t count, const HostTensor& own) const {
    if (weights != kAllInt8) return prologProduct(realsOf(x), w, first, count, nullptr);
    return prologProduct(timesFactors(realsOf(x), xScales, 5), w, first, count, &own);
  }
  [[nodiscard]] Reals rotated(const Reals& rows) const {
    return realsFrom(12, [&](int64_t i) {
      const int64_t pair = i / 4 * 4 + i % 2 * 2;
      return i % 4 < 2 ? rows[pair] * realAt(cos, i) - rows[pair + 1] * realAt(sin, i)
                       : rows[pair + 1] * realAt(cos, i) + rows[pair] * realAt(sin, i);
    });
  }
  [[nodiscard]] Reals latentQueries() const {
    const Reals unit =
        timesFactors(rmsNormalised(projected(down, 0, 3, downScales), queryGamma, 0.25), f64({queryFactor}));
    return weights == kFloats ? unit : timesFactors(unit, smooth);
  }
  [[nodiscard]] Reals partOfHead(int64_t first, int64_t count) const {
    if (weights == kFloats) return prologProduct(latentQueries(), up, first, count, nullptr);
    const RowCodes latent(latentQueries(), {3, 3});
    return prologProduct(timesFactors(realsOf(latent.codes), latent.scales, 3), up, first, count, &upScales);
  }
  [[nodiscard]] Reals queries() const {
    return realsFrom(24, [&](int64_t i) {
      const int64_t head = i / 4 % 2;
      const Reals plain = partOfHead(6 * head, 2);
      return sumOver(2, [&](int64_t d) { return plain[i / 8 * 2 + d] * realAt(absorbed, head * 8 + d * 4 + i % 4); });
    });
  }
  [[nodiscard]] Reals rotaryQueries() const {
    return realsFrom(24, [&](int64_t i) { return rotated(partOfHead(i / 4 % 2 * 6 + 2, 4))[i / 8 * 4 + i % 4]; });
  }
  [[nodiscard]] Reals keys() const {
    return timesFactors(rmsNormalised(projected(ofKeys, 0, 4, keyScales), keyGamma, 0.5), f64({keyFactor}));
  }
  [[nodiscard]] Reals rotaryKeys() const { return rotated(projected(ofKeys, 4, 4, keyScales)); }

  // Two blocks of two slots, which hold 7 before.
  static Arg cached(const HostTensor& rows, const std::vector<int64_t>& slots = {3, 0, 2}) {
    const HostTensor before = full(rows.dtype, {2, 2, 1, rows.shape.back()}, 7);
    HostTensor after = before;
    const int64_t size = std::ssize(rows.bytes) / 3;
    for (int64_t token = 0; token < 3; ++token) {
      if (slots[token] >= 0) std::copy_n(&rows.bytes[token * size], size, &after.bytes[slots[token] * size]);
    }
    return becomes(before, after);
  }
  [[nodiscard]] Named cachedAt(const std::vector<int64_t>& slots) const {
    return {{"kvCacheRef", cached(rounded(kF32, {3, 4}, keys()), slots)},
            {"krCacheRef", cached(rounded(kF32, {3, 4}, rotaryKeys()), slots)}};
  }

  [[nodiscard]] Named call() const {
    Named all = Named{{"tokenX", x},
                      {"weightDq", down},
                      {"weightUqQr", up},
                      {"weightUk", absorbed},
                      {"weightDkvKr", ofKeys},
                      {"rmsnormGammaCq", queryGamma},
                      {"rmsnormGammaCkv", keyGamma},
                      {"ropeSin", sin},
                      {"ropeCos", cos},
                      {"cacheIndex", i64({3, 0, 2})},
                      {"rmsnormEpsilonCq", 0.25},
                      {"rmsnormEpsilonCkv", 0.5},
                      {"queryOut", rounded(kF32, {3, 2, 4}, queries())},
                      {"queryRopeOut", rounded(kF32, {3, 2, 4}, rotaryQueries())}}
                    .with(cachedAt({3, 0, 2}))
                    .withIfAny({{"qcQrScale", queryFactor}, {"kcScale", keyFactor}, {"weightQuantMode", int{weights}}});
    if (weights != kFloats) all = all.with({{"dequantScaleWUqQr", upScales}, {"smoothScalesCq", smooth}});
    if (weights != kAllInt8) return all;
    return all.with({{"dequantScaleX", xScales}, {"dequantScaleWDq", downScales}, {"dequantScaleWDkvKr", keyScales}});
  }
};

TEST(MlaProlog, ProjectsAndCaches) {
  const PrologModel plain;
  const PrologModel partly{PrologModel::kOneInt8};
  const HostTensor ofLatent = f32({10, 20, 30, 400}, {1, 4});
  const HostTensor ofRotary = f32({40, 30, 20, 10}, {1, 4});
  const Named byChannel =
      partly.call()
          .with(
              {{"quantScaleCkv", ofLatent},
               {"quantScaleCkr", ofRotary},
               {"kvCacheRef", PrologModel::cached(rounded(kI8, {3, 4}, timesFactors(partly.keys(), ofLatent)))},
               {"krCacheRef", PrologModel::cached(rounded(kI8, {3, 4}, timesFactors(partly.rotaryKeys(), ofRotary)))}})
          .withIfAny({{"kvCacheQuantMode", 2}});
  for (const Op* op : {&OP(MlaProlog), &OP(MlaPrologV2WeightNz), &OP(MlaPrologV3WeightNz)}) {
    expectRow(*op, plain.call(), kPrologTolerance);
    expectRow(*op, byChannel, kPrologTolerance);
    expectRefusal(*op, byChannel.with("quantScaleCkr", nullptr), {"quantScaleCkr"});
  }
  expectRefusal(OP(MlaPrologV3WeightNz), byChannel.with("weightQuantMode", 2), {"weightQuantMode"});
}

TEST(MlaProlog, QuantisesTheQueryBesideACacheOfOneScale) {
  const PrologModel m{PrologModel::kAllInt8};
  const RowCodes query(m.queries(), {3, 2, 4});
  const HostTensor turned = rounded(
      kF32, {3, 2, 4}, [&, all = m.rotaryQueries()](int64_t i) { return all[i] * 50 / realAt(query.scales, i / 4); });
  const Named codes =
      m.call().with({{"kvCacheRef", PrologModel::cached(rounded(kI8, {3, 4}, timesFactors(m.keys(), f32({50}))))},
                     {"queryOut", query.codes},
                     {"queryRopeOut", turned},
                     {"dequantScaleQNopeOut", query.scales.reshaped({3, 2, 1})}});
  expectRow(OP(MlaPrologV2WeightNz), codes.with("quantScaleCkv", f32({50, 1, 1, 1}, {1, 4})), within(1e-4, 1e-4));
  const RowCodes latent(m.latentQueries(), {3, 3});
  expectRow(OP(MlaPrologV3WeightNz),
            codes.with({{"quantScaleCkv", f32({50})},
                        {"kvCacheQuantMode", 1},
                        {"queryQuantMode", 1},
                        {"queryNormOut", latent.codes},
                        {"dequantScaleQNormOut", latent.scales.reshaped({3, 1})}}),
            within(1e-4, 1e-4));
}

TEST(MlaProlog, FindsSlotsInEachMode) {
  const Op& op = OP(MlaPrologV3WeightNz);
  const PrologModel m{PrologModel::kFloats, 2, 0.5};
  const Named plain = m.call().with("queryNormOut", rounded(kF32, {3, 3}, m.latentQueries()));
  expectRow(op, plain.with(m.cachedAt({1, -1, 2})).with("cacheIndex", i64({1, -1, 2})), kPrologTolerance);
  expectRow(op,
            plain.with(m.cachedAt({2, 0, 1}))
                .with({{"cacheMode", "PA_BLK_BSND"}, {"cacheIndex", i64({1, 0})}, {"actualSeqLen", i32({1, 3})}}),
            kPrologTolerance);
  expectRow(op,
            plain.with({{"cacheMode", "TND"},
                        {"cacheIndex", nullptr},
                        {"kvCacheRef", rounded(kF32, {3, 1, 4}, m.keys())},
                        {"krCacheRef", rounded(kF32, {3, 1, 4}, m.rotaryKeys())}}),
            kPrologTolerance);
  expectRow(op,
            m.call()
                .with(m.cachedAt({2, 3, 0}))
                .with({{"cacheMode", "PA_BLK_BSND"},
                       {"cacheIndex", i64({1, 0}, {1, 2})},
                       {"tokenX", m.x.reshaped({1, 3, 5})},
                       {"ropeSin", m.sin.reshaped({1, 3, 4})},
                       {"ropeCos", m.cos.reshaped({1, 3, 4})},
                       {"queryOut", rounded(kF32, {1, 3, 2, 4}, m.queries())},
                       {"queryRopeOut", rounded(kF32, {1, 3, 2, 4}, m.rotaryQueries())}}),
            kPrologTolerance);
}

// One token of one number, whose latent key is `gamma` and whose rotary key is 1, 2, and so on.
Named oneTokenProlog(const HostTensor& gamma, int64_t rotary) {
  const int64_t latent = gamma.shape[0];
  return {{"tokenX", f32({1}, {1, 1})},
          {"weightDq", f32({1}, {1, 1})},
          {"weightUqQr", full(kF32, {1, 1 + rotary}, 0)},
          {"weightUk", full(kF32, {1, 1, latent}, 0)},
          {"weightDkvKr",
           rounded(kF32, {1, latent + rotary}, [=](int64_t i) { return std::max<int64_t>(i - latent + 1, 1); })},
          {"rmsnormGammaCq", f32({1})},
          {"rmsnormGammaCkv", gamma},
          {"ropeSin", full(kF32, {1, rotary}, 0)},
          {"ropeCos", full(kF32, {1, rotary}, 1)},
          {"cacheIndex", i64({1})},
          {"qcQrScale", 1.0},
          {"kcScale", 1.0},
          {"queryOut", full(kF32, {1, 1, latent}, 0)},
          {"queryRopeOut", full(kF32, {1, 1, rotary}, 0)}};
}

TEST(MlaProlog, WritesPiecesAndTiles) {
  const Op& op = OP(MlaPrologV3WeightNz);
  const HostTensor inPieces = rounded(kF32, {1, 2, 1, 16}, [](int64_t i) { return i / 8 % 2 * (i / 16 * 8 + i % 8); });
  expectRow(op,
            oneTokenProlog(counting(kF32, {16}), 8)
                .with({{"cacheMode", "PA_NZ"},
                       {"kvCacheRef", becomes(full(kF32, {1, 2, 1, 16}, 0), inPieces)},
                       {"krCacheRef", becomes(full(kF32, {1, 2, 1, 8}, 0),
                                              f32({0, 0, 0, 0, 0, 0, 0, 0, 1, 3, 5, 7, 2, 4, 6, 8}, {1, 2, 1, 8}))}}),
            kPrologTolerance);
  // The tiles are clipped to 127 and 254, so their scales are 1 and 2. The rotary 1 and 2 are BF16.
  const HostTensor row = i8({127, -5, 3, -127, -128, 0x3F, 0, 0x40, 0, 0, -128, 0x3F, 0, 0, 0, 0x40}, {1, 1, 16});
  expectRow(op,
            oneTokenProlog(f32({254, -5, 6, -508}), 2)
                .with({{"weightUqQr", full(kI8, {1, 3}, 0)},
                       {"dequantScaleWUqQr", f32({1, 1, 1})},
                       {"kNopeClipAlpha", f32({0.5})},
                       {"cacheMode", "TND"},
                       {"cacheIndex", nullptr},
                       {"weightQuantMode", 1},
                       {"kvCacheQuantMode", 3},
                       {"ckvkrRepoMode", 1},
                       {"quantScaleRepoMode", 1},
                       {"tileSize", 2},
                       {"kvCacheRef", row},
                       {"krCacheRef", blank(kBF16, {0})}}),
            kPrologTolerance);
}

TEST(MlaProlog, TakesByteFloats) {
  // The token is 2 * 0.5, and its one head is 1, -2 and 4, which weightUk turns to 3 and -0.75.
  expectRow(OP(MlaPrologV3WeightNz),
            oneTokenProlog(f32({1, 3}), 2)
                .with({{"tokenX", e4m3({0x40}, {1, 1})},
                       {"weightDq", e4m3({0x38}, {1, 1})},
                       {"weightUqQr", e4m3({0x38, 0xC0, 0x48}, {1, 3})},
                       {"weightUk", f32({3, -0.75}, {1, 1, 2})},
                       {"weightDkvKr", e4m3({0x38, 0xB8, 0x40, 0x48}, {1, 4})},
                       {"dequantScaleX", f32({0.5})},
                       {"dequantScaleWDq", f32({1})},
                       {"dequantScaleWUqQr", f32({1, 1, 1})},
                       {"dequantScaleWDkvKr", f32({1, 1, 1, 2})},
                       {"quantScaleCkv", f32({2})},
                       {"cacheIndex", i64({0})},
                       {"weightQuantMode", 4},
                       {"kvCacheQuantMode", 1},
                       {"queryQuantMode", 1},
                       {"kvCacheRef", becomes(e4m3({0, 0}, {1, 1, 1, 2}), e4m3({0x40, 0xCC}, {1, 1, 1, 2}))},
                       {"krCacheRef", becomes(f32({0, 0}, {1, 1, 1, 2}), f32({2, 8}, {1, 1, 1, 2}))},
                       {"queryOut", e4m3({0x7E, 0xEE}, {1, 1, 2})},
                       {"queryRopeOut", f32({-4 * 448 / 3.0, 8 * 448 / 3.0}, {1, 1, 2})},
                       {"dequantScaleQNopeOut", f32({3.0 / 448}, {1, 1, 1})}}),
            kPrologTolerance);
}

TEST(MlaProlog, TakesMxBlocks) {
  const auto powers = [](const std::vector<uint8_t>& exponents) {
    return fromBits(ACL_FLOAT8_E8M0, exponents).reshaped({std::ssize(exponents), 1});
  };
  // The latent query is 3, which is 384 / 128. Its one head is 3 * 2, 3 * -1 and 3 * 4, and the rotary key 1 * 2 and 1
  // * 16.
  expectRow(OP(MlaPrologV3WeightNz),
            oneTokenProlog(f32({1, 3}), 2)
                .with({{"tokenX", e4m3({0x40}, {1, 1})},
                       {"weightDq", e4m3({0x38}, {1, 1})},
                       {"weightUqQr", e4m3({0x38, 0xC0, 0x48}, {1, 3})},
                       {"weightUk", f32({1, -0.5}, {1, 1, 2})},
                       {"weightDkvKr", e4m3({0x38, 0xB8, 0x40, 0x48}, {1, 4})},
                       {"rmsnormGammaCq", f32({3})},
                       {"dequantScaleX", powers({126})},
                       {"dequantScaleWDq", powers({127})},
                       {"dequantScaleWUqQr", powers({128, 126, 127})},
                       {"dequantScaleWDkvKr", powers({127, 127, 127, 129})},
                       {"cacheMode", "TND"},
                       {"cacheIndex", nullptr},
                       {"weightQuantMode", 3},
                       {"kvCacheRef", f32({1, -3}, {1, 1, 2})},
                       {"krCacheRef", f32({2, 16}, {1, 1, 2})},
                       {"queryOut", f32({6, -3}, {1, 1, 2})},
                       {"queryRopeOut", f32({-3, 12}, {1, 1, 2})},
                       {"queryNormOut", e4m3({0x7C}, {1, 1})},
                       {"dequantScaleQNormOut", powers({120})}}),
            kPrologTolerance);
}

// Without memory, since only phase one looks at it.
Arg described(aclDataType dtype, const Shape& shape) { return Descriptor{dtype, shape}; }

TEST(MlaProlog, TakesAModelsShapes) {
  const auto withDTypes = [](aclDataType tokens, aclDataType up, aclDataType cache, aclDataType rotaryCache) {
    Named all = Named{{"tokenX", described(tokens, {1, 1024})},
                      {"weightDq", described(tokens, {1024, 1536})},
                      {"weightUqQr", described(up, {1536, 192})},
                      {"weightUk", described(kBF16, {1, 128, 512})},
                      {"weightDkvKr", described(tokens, {1024, 576})},
                      {"rmsnormGammaCq", described(kBF16, {1536})},
                      {"rmsnormGammaCkv", described(kBF16, {512})},
                      {"ropeSin", described(kBF16, {1, 64})},
                      {"ropeCos", described(kBF16, {1, 64})},
                      {"cacheIndex", described(kI64, {1})},
                      {"kvCacheRef", described(cache, {1, 16, 1, 512})},
                      {"krCacheRef", described(rotaryCache, {1, 16, 1, 64})},
                      {"queryOut", described(tokens, {1, 1, 512})},
                      {"queryRopeOut", described(kBF16, {1, 1, 64})}}
                    .withIfAny({{"queryNormOut", described(up, {1, 1536})}});
    if (up == kBF16) return all;
    all = all.with({{"dequantScaleWUqQr", described(kF32, {1, 192})},
                    {"smoothScalesCq", described(kF32, {1, 1536})},
                    {"quantScaleCkv", described(kF32, {1, 512})}})
              .withIfAny({{"dequantScaleQNormOut", described(kF32, {1, 1})}});
    if (tokens == kBF16) {
      return all.with("quantScaleCkr", described(kF32, {1, 64}))
          .withIfAny({{"weightQuantMode", 1}, {"kvCacheQuantMode", 2}});
    }
    return all
        .with({{"dequantScaleX", described(kF32, {1, 1})},
               {"dequantScaleWDq", described(kF32, {1, 1536})},
               {"dequantScaleWDkvKr", described(kF32, {1, 576})},
               {"dequantScaleQNopeOut", described(kF32, {1, 1, 1})}})
        .withIfAny({{"weightQuantMode", 2}, {"kvCacheQuantMode", 1}, {"queryQuantMode", 1}});
  };
  const Op& third = OP(MlaPrologV3WeightNz);
  for (const Op* op : {&OP(MlaProlog), &OP(MlaPrologV2WeightNz), &third}) {
    expectAccepted(*op, withDTypes(kBF16, kBF16, kBF16, kBF16));
    expectAccepted(*op, withDTypes(kBF16, kI8, kI8, kI8));
    if (op != &OP(MlaProlog)) expectAccepted(*op, withDTypes(kI8, kI8, kI8, kBF16));
  }
  expectAccepted(third, withDTypes(kE4M3, kE4M3, kE4M3, kBF16).with("weightQuantMode", 4));
  expectAccepted(third, withDTypes(kE4M3, kE4M3, kE4M3, kBF16)
                            .with({{"weightQuantMode", 3},
                                   {"smoothScalesCq", nullptr},
                                   {"dequantScaleX", described(ACL_FLOAT8_E8M0, {1, 32})},
                                   {"dequantScaleWDq", described(ACL_FLOAT8_E8M0, {1536, 32})},
                                   {"dequantScaleWUqQr", described(ACL_FLOAT8_E8M0, {192, 48})},
                                   {"dequantScaleWDkvKr", described(ACL_FLOAT8_E8M0, {576, 32})},
                                   {"dequantScaleQNormOut", described(ACL_FLOAT8_E8M0, {1, 48})}}));
  expectAccepted(third, withDTypes(kHiF8, kHiF8, kHiF8, kBF16).with("weightQuantMode", 5));
  expectAccepted(third, withDTypes(kBF16, kI8, kI8, kBF16)
                            .with({{"kvCacheRef", described(kI8, {1, 16, 1, 656})},
                                   {"quantScaleCkv", nullptr},
                                   {"quantScaleCkr", nullptr},
                                   {"kNopeClipAlpha", described(kF32, {1})},
                                   {"actualSeqLen", described(kI32, {1})},
                                   {"cacheMode", "PA_BLK_BSND"},
                                   {"kvCacheQuantMode", 3},
                                   {"ckvkrRepoMode", 1},
                                   {"quantScaleRepoMode", 1},
                                   {"tileSize", 128}}));
}

}  // namespace
}  // namespace foothill::test
