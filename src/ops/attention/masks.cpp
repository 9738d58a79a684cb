#include "ops/attention/masks.h"

#include <algorithm>

#include "base/settings.h"
#include "math/axis.h"

namespace foothill::ops {
namespace {

constexpr int64_t kTriangleSide = 2048;

// With a prefix, half as many rows follow the triangle, and hide the second half of their keys.
int64_t compressedRows(int64_t mode) { return mode == kPrefixCompressed ? kTriangleSide * 3 / 2 : kTriangleSide; }

}  // namespace

std::vector<Sequence> sequencesOf(const std::vector<int64_t>& queries, const std::vector<int64_t>& keys) {
  if (queries.size() != keys.size()) {
    refuse("the lengths are those of {} sequences of queries, but of {} of keys", queries.size(), keys.size());
  }
  std::vector<Sequence> sequences;
  sequences.reserve(queries.size());
  for (size_t item = 0; item < queries.size(); ++item) sequences.push_back({queries[item], keys[item]});
  return sequences;
}

Band bandOf(const Sequence& sequence, int64_t mode, int64_t preTokens, int64_t nextTokens) {
  if (mode == kMaskAlone) return {};
  const int64_t shift = mode >= kCausalFromLast ? sequence.keys - sequence.queries : 0;
  if (mode == kCausalFromFirst || mode == kCausalFromLast) return {.highest = shift};
  const auto limited = [](int64_t tokens) { return std::clamp(tokens, -Band::kOpen, Band::kOpen); };
  return {shift - limited(preTokens), shift + limited(nextTokens)};
}

Shape scoresShapeOf(const AttentionTerms& terms) {
  Shape scores{std::ssize(terms.sequences), terms.query.extent(1), 0, 0};
  for (const Sequence& sequence : terms.sequences) {
    scores[2] = std::max(scores[2], sequence.queries);
    scores[3] = std::max(scores[3], sequence.keys);
  }
  return scores;
}

Value coveringScores(Value x, Input operand, Dims scores) {
  require::rankIn(operand, 0, 4);
  while (x.rank() < 4) x = unsqueeze(x, 0);
  for (int axis = 0; axis < 4; ++axis) {
    if (x.extent(axis) != 1 && (axis < 2 ? x.extent(axis) != scores[axis] : x.extent(axis) < scores[axis])) {
      refuse("{} has shape {}, but must broadcast to that of the scores, {}", operand.name(), operand.shape(), scores);
    }
  }
  return x;
}

bool hasCompressedShape(Input mask, int64_t mode) {
  const int rank = mask.rank();
  return rank >= 2 && mask.shape().part(rank - 2, rank) == Shape{compressedRows(mode), kTriangleSide} &&
         mask.count() == compressedRows(mode) * kTriangleSide;
}

void requireCompressedMask(Graph& g, Input mask, int64_t mode) {
  const Shape shape{compressedRows(mode), kTriangleSide};
  if (!hasCompressedShape(mask, mode)) {
    refuse("{} has shape {}, but sparseMode {} takes only the compressed triangle, {}; mode 0 or 1 takes any mask",
           mask.name(), mask.shape(), mode, Dims(shape));
  }
  if (settings().check == CheckMode::kOff) return;
  // Each row of the triangle is a window of one line, so that only bytes are compared.
  const Value line = iota(g, 2 * kTriangleSide - 1, DType::kI32) >= kTriangleSide;
  const Value given = cast(reshape(g.strided(mask), shape), DType::kBool);
  const auto differs = [&](int64_t firstRow, int64_t rows, Value wanted) {
    return amax(slice(given, 0, firstRow, rows) ^ wanted, Axes::all(2));
  };
  Value isWrong = differs(0, kTriangleSide, flip(windows(line, 0, kTriangleSide, 1), 0));
  if (mode == kPrefixCompressed) {
    isWrong = isWrong | differs(kTriangleSide, kTriangleSide / 2, slice(line, 0, kTriangleSide / 2, kTriangleSide));
  }
  g.expectFalse(isWrong,
                "attenMask does not hold the triangle that its sparseMode stands for, in which row i hides just the "
                "keys after i; Foothill follows the mode alone, but a chip would not");
}

}  // namespace foothill::ops
