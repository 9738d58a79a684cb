#include "ops/hyper/saved_steps.h"

#include "math/indexed.h"

namespace foothill::ops {
namespace {

constexpr int64_t kCoresOfA950 = 64;
constexpr int64_t kFloatsOfACore = 31672;

int64_t quotientUp(int64_t a, int64_t b) { return a / b + (a % b != 0 ? 1 : 0); }

// A core's whole share if that fits its buffer.
int64_t tokensInATile(int64_t share, int64_t n) {
  constexpr int64_t kLine = SavedSteps::kLine;
  const auto floatsFor = [&](int64_t tokens) {
    return 2 * kLine * (quotientUp(tokens * n * n, kLine) + tokens * (n + 1));
  };
  if (share <= kFloatsOfACore && floatsFor(share) <= kFloatsOfACore) return share;
  return kFloatsOfACore / floatsFor(1) / kLine * kLine;
}

Value placedAmongZeros(Value values, Value places, int64_t count) {
  const Value zeros = full(*values.graph, Shape{count}, 0, values.dtype());
  return updateAlong(zeros, 0, flatten(places), flatten(values), FOOTHILL_REDUCE_REPLACE);
}

Value takenFrom(Value packed, Value places) { return reshape(selectAlong(packed, 0, flatten(places)), places.shape()); }

}  // namespace

SavedSteps::SavedSteps(Graph& g, int64_t steps, int64_t tokens, int64_t n)
    : g_(g), steps_(steps), tokens_(tokens), n_(n) {
  const int64_t share = quotientUp(tokens, kCoresOfA950);
  const int64_t tile = tokensInATile(share, n);
  const Value token = unsqueeze(iota(g, tokens), 1);
  const Value placeInShare = token % share;
  placeInTile_ = placeInShare % tile;
  tileStart_ = token - placeInTile_;
  tileSize_ = minimum(minimum(token - placeInShare + share, tokens) - tileStart_, tile);
}

// A tile is [steps, n, its tokens, 8].
Value SavedSteps::matrixPlaces() const {
  const Value line = reshape(iota(g_, steps_ * n_), Shape{steps_, 1, n_});
  return unsqueeze((tileStart_ * (steps_ * n_) + line * tileSize_ + placeInTile_) * kLine, 3) + iota(g_, n_);
}

// A tile's step is [8, its tokens] for the sums of rows, and [its tokens, 8] for those of columns.
Value SavedSteps::sumPlaces() const {
  const Value step = withUnitAxes(iota(g_, steps_), 2);
  const Value line = iota(g_, n_);
  const Value inStep = where(equal(step % 2, 0), line * tileSize_ + placeInTile_, placeInTile_ * kLine + line);
  return (tileStart_ * steps_ + step * tileSize_) * kLine + inStep;
}

Value SavedSteps::packMatrices(Value matrices) const {
  return placedAmongZeros(matrices, matrixPlaces(), matrixCount());
}
Value SavedSteps::packSums(Value sums) const { return placedAmongZeros(sums, sumPlaces(), sumCount()); }
Value SavedSteps::unpackMatrices(Value packed) const { return takenFrom(packed, matrixPlaces()); }
Value SavedSteps::unpackSums(Value packed) const { return takenFrom(packed, sumPlaces()); }

}  // namespace foothill::ops
