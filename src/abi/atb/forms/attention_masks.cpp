#include "abi/atb/forms/attention.h"
#include "abi/atb/forms/steps.h"
#include "base/settings.h"
#include "math/axis.h"
#include "ops/attention/masks.h"

namespace foothill::abi::forms {
namespace {

// As [B, H, S, T], with just the rows and columns that some sequence has.
Value loadMask(const Call& call, const AttentionOptions& options, const AttentionTerms& terms) {
  ops::Input mask = call["mask"];
  ops::require::plainFormat(mask);
  // Which row of a square would be that of a sequence's one query is not known.
  const bool decodes = call.lengths("qSeqLens") == nullptr && call.lengths("seqLens") == nullptr;
  ops::require::rankIn(mask, decodes ? 3 : 2, 4);
  if (decodes) ops::require::within("the number of mask's rows", mask.shape()[mask.rank() - 2], 1, 1);
  Value x = call.g.load(mask);
  if (x.rank() == 3 && options.masking != Masking::kByHead) x = unsqueeze(x, 1);
  const Shape scores = ops::scoresShapeOf(terms);
  x = ops::coveringScores(x, mask, scores);
  if (call.g.takesLongestSequences()) return x;
  for (const int axis : {2, 3}) x = slice(x, axis, 0, std::min(x.extent(axis), scores[axis]));
  return x;
}

void expectTriangle(Graph& g, ops::Input mask) {
  if (liesInPieces(mask)) return;
  ops::require::rankIn(mask, 2, 4);
  const int64_t side = mask.shape()[mask.rank() - 1];
  if (mask.empty() || mask.shape()[mask.rank() - 2] != side) {
    refuse("mask has shape {}, but a compressed one must be a square", mask.shape());
  }
  if (settings().check == CheckMode::kOff) return;
  const Value isAbove = iota(g, side, DType::kI32) > unsqueeze(iota(g, side, DType::kI32), 1);
  g.expectFalse(amax(notEqual(g.load(mask), 0) ^ isAbove, Axes::all(mask.rank())),
                "mask does not hold the triangle that its maskType stands for, in which row i hides just the keys "
                "after i; Foothill follows the type alone, but a chip would not");
}

// What a key loses for each step back from its query, as [H]. Callers differ in which of the mask and the slopes is
// negative. A mask for each head has the slopes in it already.
Value slopesOf(const Call& call, int64_t heads) {
  ops::Input mask = call["mask"];
  ops::require::plainFormat(mask);
  ops::require::rankIn(mask, 2, 3);
  if (mask.shape()[mask.rank() - 1] < 2 || mask.shape()[mask.rank() - 2] < 2 ||
      (mask.rank() == 3 && mask.shape()[0] != heads)) {
    refuse("mask has shape {}, but must be a square of distances, or have some rows for each of {} heads", mask.shape(),
           heads);
  }
  const Value row = pick(call.g.load(mask), -2, 1);
  const Value step = wide(pick(row, -1, 0)) - wide(pick(row, -1, 1));
  if (mask.rank() == 3) return step;
  ops::require::dtypeIn(kSingleOrHalf, call["slopes"]);
  return step * wide(loadVector(call.g, call["slopes"], heads));
}

// Each row is a window of one line of distances, so this takes memory for S + T scores and not for S T.
Value biasByDistance(const Call& call, const AttentionTerms& terms, bool takesRoots) {
  Graph& g = call.g;
  const Shape scores = ops::scoresShapeOf(terms);
  const Value slopes = slopesOf(call, scores[1]);
  if (isEmpty(scores)) return {};
  std::vector<int64_t> farthest;
  farthest.reserve(terms.sequences.size());
  for (const Sequence& s : terms.sequences) farthest.push_back(s.keys - s.queries + scores[2] - 1);
  const Value steps = withUnitAxes(ops::lengthsAsValue(g, farthest), 2) - iota(g, scores[2] + scores[3] - 1);
  const Value distances = cast(maximum(steps, 0), DType::kF32);
  const Value lines = unsqueeze(slopes, 1) * (takesRoots ? sqrt(distances) : distances);
  return flip(windows(lines, 2, scores[3], 1), 2);
}

}  // namespace

void applyMask(const Call& call, const AttentionOptions& options, AttentionTerms& terms) {
  if (options.causal != Causal::kNo) {
    for (Sequence& s : terms.sequences) {
      s.band.highest = options.causal == Causal::kFromLast ? s.keys - s.queries : 0;
      if (options.window > 0) s.band.lowest = s.band.highest - (options.window - 1);
    }
  }
  if (options.masking == Masking::kNone || options.masking == Masking::kByToken) return;
  if (options.masking == Masking::kTriangle) return expectTriangle(call.g, call["mask"]);
  ops::require::dtypeIn(kSingleOrHalf, call["mask"]);
  if (options.masking == Masking::kDistances || options.masking == Masking::kRootsOfDistances) {
    terms.bias = biasByDistance(call, terms, options.masking == Masking::kRootsOfDistances);
    return;
  }
  const Value mask = loadMask(call, options, terms);
  if (options.masking != Masking::kAddedOrSet || mask.dtype() != DType::kBF16) {
    terms.bias = mask;
    return;
  }
  terms.hidden = notEqual(mask, 0);
  if (settings().check == CheckMode::kOff || mask.count() == 0) return;
  call.g.expectFalse(amax(mask < 0, Axes::all(4)),
                     "mask is BF16 and has a negative number, but must have 1 where it hides; a chip multiplies it "
                     "by a large negative number");
}

}  // namespace foothill::abi::forms
