#include "ops/attention/heads.h"

#include <algorithm>

#include "math/axis.h"

namespace foothill::ops {

HeadLayout::HeadLayout(std::string_view name) : name_(name) {
  if (name != "BNSD" && name != "BSND" && name != "BSH" && name != "SBH") {
    refuse(R"(inputLayout is "{}", but must be "BNSD", "BSND", "BSH" or "SBH")", name);
  }
}

int64_t HeadLayout::headsOf(Input x, int64_t size) const {
  require::rankIs(x, static_cast<int>(name_.size()));
  if (!joinsHeads()) return std::max<int64_t>(x.shape()[static_cast<int>(name_.find('N'))], 1);
  return size == 0 ? 1 : std::max<int64_t>(x.shape()[2] / size, 1);
}

Value HeadLayout::asHeads(Value x, Input operand, int64_t heads) const {
  require::rankIs(operand, static_cast<int>(name_.size()));
  if (joinsHeads() ? x.extent(2) % heads != 0 : x.extent(static_cast<int>(name_.find('N'))) != heads) {
    refuse("{} has shape {}, but must have {} heads in the layout {}", operand.name(), operand.shape(), heads, name_);
  }
  if (name_ == "BNSD") return x;
  if (joinsHeads()) x = splitAxis(x, 2, Shape{heads, x.extent(2) / heads});
  return permute(x, name_ == "SBH" ? Shape{1, 2, 0, 3} : Shape{0, 2, 1, 3});
}

Value HeadLayout::load(Graph& g, Input x, int64_t heads) const {
  require::dtypeIn(kSingleOrHalf, x);
  return asHeads(g.strided(x), x, heads);
}

void HeadLayout::store(Value x, Output out) const {
  require::dtypeIn(kSingleOrHalf, out);
  Shape shape;
  for (const char axis : name_) {
    shape.push(axis == 'H' ? x.extent(1) * x.extent(3)
                           : x.extent(static_cast<int>(std::string_view("BNSD").find(axis))));
  }
  require::shapeIs(out, shape);
  x.graph->store(x, asHeads(x.graph->target(out), out, x.extent(1)));
}

void requireAttendable(Value query, Value key, Value value) {
  if (key.dtype() != query.dtype() || value.dtype() != query.dtype()) {
    refuse("query, key and value are {}, {} and {}, but must have one dtype", query.dtype(), key.dtype(),
           value.dtype());
  }
  if (key.extent(0) != query.extent(0) || key.extent(3) != query.extent(3) || query.extent(1) % key.extent(1) != 0 ||
      value.shape().part(0, 3) != key.shape().part(0, 3)) {
    refuse(
        "as [B, N, S, D], query, key and value are {}, {} and {}, but key must have query's B and D and a divisor of "
        "its "
        "N, and value must have key's B, N and S",
        query.shape(), key.shape(), value.shape());
  }
}

Value coveringScores(Value x, const char* name, Dims scores) {
  const Dims given = x.shape();
  for (const int axis : {-1, -2}) {
    if (x.rank() >= 2 && x.extent(axis) > scores[4 + axis]) x = slice(x, axis, 0, scores[4 + axis]);
  }
  if (x.rank() < 2 || !broadcastsTo(x.shape(), scores)) {
    refuse("{} has shape {}, but must broadcast to that of the scores, {}", name, given, scores);
  }
  return x;
}

void applySparseMode(Scoring& scoring, Value mask, int64_t sparseMode, int64_t preTokens, int64_t nextTokens) {
  enum { kMaskAndBand, kMask, kCausalFromFirst, kCausalFromLast, kBandFromLast, kPrefix };
  require::within("sparseMode", sparseMode, kMaskAndBand, kPrefix);
  if (!mask) return;
  const Shape scores = scoring.shape();
  // In the other modes the mask is a fixed triangle, which stands for the band.
  if (sparseMode <= kMask || sparseMode == kPrefix) scoring.hidden = coveringScores(mask, "attenMaskOptional", scores);
  const int64_t shift = sparseMode >= kCausalFromLast ? scores[3] - scores[2] : 0;
  const auto limited = [](int64_t tokens) { return std::clamp(tokens, -Band::kOpen, Band::kOpen); };
  if (sparseMode == kMaskAndBand || sparseMode == kBandFromLast) {
    scoring.band = {shift - limited(preTokens), shift + limited(nextTokens)};
  }
  if (sparseMode == kCausalFromFirst || sparseMode == kCausalFromLast) scoring.band.highest = shift;
}

void requireAbsent(std::initializer_list<const Operand*> unsupported) {
  for (const Operand* operand : unsupported) {
    if (*operand && !operand->empty()) refuse("{} is given, but Foothill does not support it", operand->name());
  }
}

Value sumTo(Value x, Dims shape) {
  const int added = x.rank() - shape.size();
  Axes axes;
  for (int axis = 0; axis < x.rank(); ++axis) {
    if (axis < added || shape[axis - added] != x.extent(axis)) axes = axes | Axes::only(axis);
  }
  return reshape(axes.bits == 0 ? x : sum(x, axes), shape);
}

}  // namespace foothill::ops
