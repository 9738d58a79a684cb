// Steps of attention, for models that compute it from separate products.
#include <cmath>

#include "math/norms.h"
#include "ops/common/definition.h"

namespace foothill::ops {
namespace {

constexpr Rules kScaledAndMasked{kAccumulated,
                                 {rule::dtypes("y", kSingleOrHalf), rule::sameDType("y x gradOutput out"),
                                  rule::dtypes("mask", DTypeSet{DType::kBool}), rule::ranks("y", 1, kMaxRank),
                                  rule::extent("y", -1, 0, 4096).on(kChips)}};

Value loadScoreMask(Graph& g, Input mask, Input scores, bool fixedTriangle) {
  if (fixedTriangle) refuse("a fixed triangular mask is not supported: give the triangle as {}", mask.name());
  require::broadcastable(mask, scores.shape());
  return g.load(mask);
}

// A term of the scores that is [S1, S2] for each of `count` windows or heads, perhaps with axes of 1.
Value loadScoreTerm(Graph& g, Input term, int64_t count, Input x, int axis) {
  const Shape plain{count, x.shape()[x.rank() - 2], x.shape()[x.rank() - 1]};
  Shape padded{1, 1, 1, plain[1], plain[2]};
  padded[axis] = count;
  if (term.shape() != plain) require::shapeIs(term, Dims(padded).part(term.rank() == 5 ? 0 : 1, 5));
  return reshape(g.loadWide(term), padded);
}

}  // namespace

extern constexpr Rules aclnnScaledMaskedSoftmaxRules = kScaledAndMasked;
void aclnnScaledMaskedSoftmax(Graph& g, Input x, Input mask, double scale, bool fixedTriuMask, Output y) {
  constexpr double kMaskedScore = -10000;
  require::sameShape(y, x);
  g.store(softmax(where(loadScoreMask(g, mask, x, fixedTriuMask), kMaskedScore, g.loadWide(x) * scale), -1), y);
}

extern constexpr Rules aclnnScaledMaskedSoftmaxBackwardRules = kScaledAndMasked;
void aclnnScaledMaskedSoftmaxBackward(Graph& g, Input gradOutput, Input y, Input mask, double scale, bool fixTriuMask,
                                      Output out) {
  require::sameShape(gradOutput, y);
  require::sameShape(out, y);
  const Value grad = g.loadWide(gradOutput);
  const Value weights = g.loadWide(y);
  const Value ofScores = weights * (grad - sum(grad * weights, -1));
  g.store(where(loadScoreMask(g, mask, y, fixTriuMask), 0, ofScores * scale), out);
}

extern constexpr Rules aclnnMaskedSoftmaxWithRelPosBiasRules{
    kAccumulated,
    {rule::dtypes("x", kSingleOrHalf), rule::sameDType("x attenMask relativePosBias out"), rule::ranks("x", 4, 5),
     rule::ranks("attenMask relativePosBias", 3, 5), rule::oneOf("innerPrecisionMode", {0})}};
void aclnnMaskedSoftmaxWithRelPosBias(Graph& g, Input x, OptionalInput attenMask, Input relativePosBias,
                                      double scaleValue, int64_t /*innerPrecisionMode*/, Output out) {
  require::sameShape(out, x);
  Value scores = g.loadWide(x) * scaleValue;
  if (x.rank() == 4) {
    const int64_t windows = attenMask ? attenMask.shape()[attenMask.rank() == 5 ? 1 : 0] : 1;
    if (windows < 1 || x.shape()[0] % windows != 0) {
      refuse("x has shape {}, but its first extent must be a multiple of the mask's {} windows", x.shape(), windows);
    }
    scores = splitAxis(scores, 0, Shape{x.shape()[0] / windows, windows});
  }
  if (attenMask) scores = scores + loadScoreTerm(g, attenMask, scores.extent(1), x, 1);
  scores = scores + loadScoreTerm(g, relativePosBias, scores.extent(2), x, 2);
  g.store(reshape(softmax(scores, -1), x.shape()), out);
}

extern constexpr Rules aclnnTransformBiasRescaleQkvRules{
    kExact,
    {rule::dtypes("qkv", kSingleOrHalf), rule::sameDType("@inputs @outputs"), rule::rank("qkv", 3),
     rule::range("numHeads", 1)}};
void aclnnTransformBiasRescaleQkv(Graph& g, Input qkv, Input qkvBias, int64_t numHeads, Output qOut, Output kOut,
                                  Output vOut) {
  const int64_t width = qkv.shape()[2];
  if (width % 3 != 0 || width / 3 % numHeads != 0) {
    refuse("qkv has shape {}, but its last extent must be a multiple of 3 times numHeads, {}", qkv.shape(), numHeads);
  }
  require::shapeIs(qkvBias, Shape{width});
  const Shape heads{3, numHeads, width / 3 / numHeads};
  const Value x = splitAxis(g.load(qkv), 2, heads);
  const Value bias = splitAxis(g.load(qkvBias), 0, heads);
  const auto part = [&](int which, Output out) {
    require::shapeIs(out, Shape{x.extent(0), numHeads, x.extent(1), heads[2]});
    return wide(transpose(pick(x, 2, which), 1, 2)) + wide(unsqueeze(pick(bias, 0, which), 1));
  };
  g.store(part(0, qOut) * (1 / std::sqrt(static_cast<double>(heads[2]))), qOut);
  g.store(part(1, kOut), kOut);
  g.store(part(2, vOut), vOut);
}

}  // namespace foothill::ops
