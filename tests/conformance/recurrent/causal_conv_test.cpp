#include "tests/support/harness.h"
#include "tests/support/named.h"
#include "tests/support/slopes.h"

namespace foothill::test {
namespace {

constexpr Tolerance kRoundedOnce{.ulps = 1, .absolute = 1e-6};

void expectMaskedConv(aclDataType dtype, int64_t taps, int64_t steps) {
  constexpr int64_t kBatch = 2, kChannels = 3;
  const Shape shape{steps, kBatch, kChannels}, weights{taps, kChannels};
  Reals x = exactReals(shape, 1), w = exactReals(weights, 2), y = x, mask;
  for (int64_t k = 0; k < kBatch * steps; ++k) mask.push_back(k % 3 == 1 ? 0 : 1);
  const Reals grad = exactReals(shape, 3);
  const auto loss = [&] {
    for (int64_t k = 0; k < std::ssize(y); ++k) {
      const int64_t s = k / kChannels / kBatch;
      y[k] = 0;
      for (int64_t back = 0; back < taps && back <= s && mask[k / kChannels % kBatch * steps + s] != 0; ++back) {
        y[k] += w[(taps - 1 - back) * kChannels + k % kChannels] * x[k - back * kBatch * kChannels];
      }
    }
    return dotOf(y, grad);
  };
  const HostTensor input = rounded(dtype, shape, x), weight = rounded(dtype, weights, w);
  const HostTensor keep = rounded(kBool, {kBatch, steps}, mask);
  expectRow(OP(MaskedCausalConv1dBackward),
            {rounded(dtype, shape, grad), input, weight, keep, rounded(dtype, shape, slopesOf(loss, x)),
             rounded(dtype, weights, slopesOf(loss, w))},
            kRoundedOnce);
  loss();
  expectRow(OP(MaskedCausalConv1d), {input, weight, keep, rounded(dtype, shape, y)}, kRoundedOnce);
}

TEST(MaskedCausalConv1d, FollowsItsFormulaAndSlopes) {
  expectMaskedConv(kF32, 3, 5);
  expectMaskedConv(kBF16, 4, 2);
  expectRow(OP(MaskedCausalConv1d),
            {f32({1, 2, 3}, {3, 1, 1}), f32({10, 1}, {2, 1}), nullptr, f32({1, 12, 23}, {3, 1, 1})});
}
TEST(Chip950MaskedCausalConv1d, InF16) { expectMaskedConv(kF16, 3, 5); }

using Counts = std::vector<int64_t>;

// Lists that are empty are not passed.
struct CachedCase {
  static constexpr int64_t kLines = 9, kBlock = 4;

  Counts bounds;
  Counts lines = {};  // three for each sequence, with blocks
  Counts accepted = {};
  Counts computed = {};
  Counts firstBlocks = {};
  Counts lastBlocks = {};
  Counts initialBlocks = {};
  int64_t room = 2;
  int64_t taps = 3;
  bool residual = false;
  bool pangu = false;
  aclDataType dtype = kF32;
  int64_t channels = 2;

  // One channel of one sequence.
  void convolve(size_t b, int64_t d, const Reals& w, Reals& tokens, Reals& cache) const {
    const int64_t history = taps - 1, length = bounds[b + 1] - bounds[b];
    const auto lineOf = [&](const Counts& blocks, int64_t later = 0) {
      if (!blocks.empty()) return lines[3 * b + blocks[b] + later];
      return lines.empty() ? static_cast<int64_t>(b) : lines[b];
    };
    const auto slot = [&](int64_t line, int64_t place) -> double& {
      return cache[(line * room + place) * channels + d];
    };
    if (lineOf(initialBlocks) == -1) return;
    const bool fresh = !computed.empty() && computed[b] == 0;
    int64_t offset = accepted.empty() ? room - history : accepted[b] - 1;
    if (fresh) offset = 0;
    Reals stream;
    for (int64_t k = 0; k < offset + history; ++k) stream.push_back(fresh ? 0 : slot(lineOf(initialBlocks), k));
    for (int64_t t = 0; t < length; ++t) stream.push_back(tokens[(bounds[b] + t) * channels + d]);
    for (int64_t k = 1; k <= std::min(room, std::ssize(stream)); ++k)
      slot(lineOf(lastBlocks), room - k) = stream.end()[-k];
    for (int64_t t = 0, filled = 0; t < length; ++t) {
      const double* window = &stream[offset + t];
      if (!firstBlocks.empty() && t > 0 && (computed[b] + t) % kBlock == 0) {
        for (int64_t k = 0; k < history; ++k) slot(lineOf(firstBlocks, filled), room - history + k) = window[k];
        ++filled;
      }
      double total = residual ? window[history] : 0;
      for (int64_t k = 0; k < taps && !(pangu && computed[b] + t < history); ++k)
        total += w[k * channels + d] * window[k];
      tokens[(bounds[b] + t) * channels + d] = total;
    }
  }

  // With `batch`, x has rank 3 and no bounds are passed.
  void expect(int64_t batch = 0) const {
    const Shape shape = batch > 0 ? Shape{batch, bounds[1], channels} : Shape{bounds.back(), channels};
    const Shape caches{kLines, room, channels};
    const Reals x = exactReals(shape, 1), w = exactReals({taps, channels}, 2), before = exactReals(caches, 3);
    Reals y = x, after = before;
    for (size_t b = 0; b + 1 < bounds.size(); ++b) {
      for (int64_t d = 0; d < channels; ++d) convolve(b, d, w, y, after);
    }
    const auto given = [](const Counts& counts, int64_t across = 0) {
      const int64_t size = std::ssize(counts);
      return size == 0
                 ? Arg(nullptr)
                 : Arg(i32({counts.begin(), counts.end()}, across > 0 ? Shape{size / across, across} : Shape{size}));
    };
    const Named row{{"weight", rounded(dtype, {taps, channels}, w)},
                    {"convStates", becomes(rounded(dtype, caches, before), rounded(dtype, caches, after))},
                    {"queryStartLoc", given(batch > 0 ? Counts() : bounds)},
                    {"cacheIndices", given(lines, lastBlocks.empty() ? 0 : 3)},
                    {"numAcceptedTokens", given(accepted)},
                    {"numComputedTokens", given(computed)},
                    {"blockIdxFirstScheduledToken", given(firstBlocks)},
                    {"blockIdxLastScheduledToken", given(lastBlocks)},
                    {"initialStateIdx", given(initialBlocks)},
                    {"padSlotId", -1},
                    {"blockSize", kBlock},
                    {"residualConnection", residual ? 1 : 0},
                    {"convMode", pangu ? 1 : 0}};
    const HostTensor input = rounded(dtype, shape, x), output = rounded(dtype, shape, y);
    expectRow(OP(FusedCausalConv1d), row.with({{"x", input}, {"y", output}}), kRoundedOnce);
    expectRow(OP(InplaceFusedCausalConv1d), row.with("xRef", becomes(input, output)), kRoundedOnce);
  }
};

TEST(FusedCausalConv1d, Prefills) {
  CachedCase{
      .bounds = {0, 5, 6, 6, 9}, .lines = {3, 0, 1, 7}, .computed = {0, 1, 4, 9}, .residual = true, .pangu = true}
      .expect();
  CachedCase{.bounds = {0, 1, 4}, .room = 4, .taps = 4, .dtype = kBF16}.expect();
}

TEST(FusedCausalConv1d, SkipsPadding) {
  CachedCase{.bounds = {0, 2, 4, 6}, .lines = {0, -1, 2}}.expect(3);
  CachedCase{.bounds = {0, 2}, .lines = {-1}}.expect();
}

TEST(FusedCausalConv1d, ResumesAfterTheAcceptedTokens) {
  CachedCase{.bounds = {0, 3, 6, 9}, .lines = {2, 0, 5}, .accepted = {1, 3, 2}, .computed = {5, 3, 0}, .room = 4}
      .expect(3);
  CachedCase{.bounds = {0, 1, 3}, .lines = {0, 4}, .accepted = {1, 2}, .room = 5}.expect();
}

CachedCase caseWithBlocks() {
  return {.bounds = {0, 10, 11, 17},
          .lines = {8, 0, 2, 1, 3, 4, 7, 6, 5},
          .accepted = {1, 2, 2},
          .computed = {0, 4, 2},
          .firstBlocks = {0, 1, 0},
          .lastBlocks = {2, 1, 1},
          .initialBlocks = {0, 0, 0},
          .room = 3};
}
TEST(FusedCausalConv1d, KeepsTheHistoryOfEachBlock) { caseWithBlocks().expect(); }
TEST(Chip950FusedCausalConv1d, KeepsTheHistoryOfEachBlock) {
  CachedCase chip = caseWithBlocks();
  chip.dtype = kF16;
  chip.channels = 64;
  chip.expect();
}

TEST(FusedCausalConv1d, RefusalsAndFaults) {
  const Op& op = OP(FusedCausalConv1d);
  const Named row{{"x", full(kF32, {3, 2}, 1)},
                  {"weight", full(kF32, {3, 2}, 1)},
                  {"convStates", full(kF32, {2, 2, 2}, 1)},
                  {"queryStartLoc", i32({0, 3})},
                  {"padSlotId", -1},
                  {"y", blank(kF32, {3, 2})}};
  expectRefusal(op, row.with("convStates", blank(kF32, {2, 1, 2})), {"convStates", "needs 2"});
  expectRefusal(op, row.with("queryStartLoc", nullptr).of(op), kNull, {"queryStartLoc"});
  expectRefusal(op, row.with("convMode", 1).of(op), kNull, {"numComputedTokens"});
  expectFault(op, row.with("queryStartLoc", i32({0, 4})).of(op));
  expectFault(op, row.with("cacheIndices", i32({2})).of(op));
}

}  // namespace
}  // namespace foothill::test
