#include <strings.h>

#include "math/axis.h"
#include "math/indexed.h"
#include "math/norms.h"
#include "ops/loss/reduction.h"

// Losses for scores of classes.
namespace foothill::ops {
namespace {

constexpr Rule kClassNumbers = rule::dtypes("target", kIndices | DTypeSet{DType::kU8});
constexpr Rules kLikelihood{kAccumulated,
                            {rule::dtypes("gradOutput self weight totalWeight @outputs", kSingleOrHalf), kClassNumbers,
                             rule::plainFormat("self target"), kNoneMeanOrSum, rule::given("weight").on(kChips)}};
constexpr Rules kLikelihoodOfRows{kAccumulated, {rule::like(kLikelihood), rule::ranks("self", 1, 2)}};
constexpr Rules kLikelihoodOfImages{kAccumulated, {rule::like(kLikelihood), rule::rank("self", 4)}};
constexpr Rules kCrossEntropy{
    kAccumulated,
    {rule::dtypes("input gradLoss logProb weight gradZloss lseForZloss @outputs", kSingleOrHalf), kClassNumbers,
     rule::plainFormat("input logProb target"), rule::rank("input logProb", 2), rule::range("labelSmoothing", 0, 1),
     rule::oneOf("lseSquareScaleForZloss returnZloss", {0}), rule::dtypes("target", {DType::kI64}).on(k910B),
     rule::dtypes("weight", {DType::kF32}).on(kChips), rule::sameDType("input lossOut logProbOut").on(kChips),
     rule::extent("input logProb", 0, 1, 200000).on(k910B), rule::extent("input logProb", 1, 1, kNoLimit).on(kChips)}};

// The class that each sample should have, for scores [C] or [N, C, ...].
class Labels {
 public:
  Labels(Graph& g, Input scores, Input target, OptionalInput weight, int64_t ignoreIndex)
      : axis_(scores.rank() == 1 ? 0 : 1), shape_(scores.shape()) {
    const int64_t classes = shape_[axis_];
    const Shape samples = spliced(shape_, axis_, {});
    if (samples.size() > 0 || target.count() != 1) require::shapeIs(target, samples);
    if (classes == 0 && !target.empty())
      refuse("{} has shape {}, but must have at least one class", scores.name(), scores.shape());
    if (weight && weight.count() != classes) require::shapeIs(weight, Shape{classes});

    const Value labels = reshape(g.load(target, DType::kI64), samples);
    counted = notEqual(labels, ignoreIndex);
    places_ = where(counted, labels, 0);
    classWeights = weight ? flatten(g.loadWide(weight)) : full(g, Shape{classes}, 1, DType::kF32);
    weights = where(counted, reshape(gather(classWeights, 0, flatten(places_)), samples), 0);
  }

  // Each sample's score for its class, weighted and negated.
  Value losses(Value logProbabilities) const {
    const Value chosen = pick(gather(logProbabilities, axis_, unsqueeze(places_, axis_)), axis_, 0);
    return where(counted, -wide(chosen) * weights, 0);
  }

  // The gradient for the scores, given one for each sample's loss.
  Value gradient(Value grad, DType dtype) const {
    const Value updates = unsqueeze(cast(where(counted, -weights * grad, 0), dtype), axis_);
    return scatter(full(*grad.graph, shape_, 0, dtype), axis_, unsqueeze(places_, axis_), updates,
                   FOOTHILL_REDUCE_REPLACE);
  }

  // The gradient for each sample's loss.
  Value loadGradient(Input grad, LossReduction reduction, Value totalWeight) const {
    Graph& g = *counted.graph;
    if (reduction == LossReduction::kMean) return loadNumber(g, grad) / totalWeight;
    if (reduction == LossReduction::kSum || grad.count() == 1) return loadNumber(g, grad);
    require::shapeIs(grad, counted.shape());
    return g.loadWide(grad);
  }

  Value counted;  // false for a sample that is ignored
  Value weights;  // of each sample
  Value classWeights;

 private:
  int axis_;
  Shape shape_;
  Value places_;
};

void negativeLogLikelihood(Graph& g, Input self, const Labels& labels, int64_t reduction, Output out,
                           Output totalWeightOut) {
  const LossReduction kind{reduction};
  const Value totalWeight = totalOf(labels.weights);
  storeLoss(labels.losses(g.load(self)), kind, totalWeight, out);
  require::oneElement(totalWeightOut);
  // As in PyTorch, a batch that is not reduced has no total.
  g.store(kind == LossReduction::kNone && self.rank() > 1 ? g.constant(0, DType::kF32) : totalWeight, totalWeightOut);
}

void negativeLogLikelihoodBackward(Graph& g, Input gradOutput, Input self, const Labels& labels, int64_t reduction,
                                   Input totalWeight, Output out) {
  require::sameShape(out, self);
  const Value grad = labels.loadGradient(gradOutput, LossReduction{reduction}, loadNumber(g, totalWeight));
  g.store(labels.gradient(grad, out.dtype()), out);
}

LossReduction namedReduction(OptionalText name) {
  if (name == nullptr || strcasecmp(name, "mean") == 0) return LossReduction::kMean;
  if (strcasecmp(name, "sum") == 0) return LossReduction::kSum;
  if (strcasecmp(name, "none") != 0) refuse("reductionOptional is '{}', but must be 'mean', 'sum' or 'none'", name);
  return LossReduction::kNone;
}

// The share of a label that smoothing gives to each class.
double smoothedShare(double labelSmoothing, Input scores) {
  return labelSmoothing / static_cast<double>(std::max<int64_t>(scores.shape()[1], 1));
}

}  // namespace

extern constexpr Rules aclnnNLLLossRules = kLikelihoodOfRows;
void aclnnNLLLoss(Graph& g, Input self, Input target, OptionalInput weight, int64_t reduction, int64_t ignoreIndex,
                  Output out, Output totalWeightOut) {
  negativeLogLikelihood(g, self, {g, self, target, weight, ignoreIndex}, reduction, out, totalWeightOut);
}

extern constexpr Rules aclnnNLLLoss2dRules = kLikelihoodOfImages;
void aclnnNLLLoss2d(Graph& g, Input self, Input target, OptionalInput weight, int64_t reduction, int64_t ignoreIndex,
                    Output out, Output totalWeightOut) {
  negativeLogLikelihood(g, self, {g, self, target, weight, ignoreIndex}, reduction, out, totalWeightOut);
}

extern constexpr Rules aclnnNLLLossBackwardRules = kLikelihoodOfRows;
void aclnnNLLLossBackward(Graph& g, Input gradOutput, Input self, Input target, OptionalInput weight, int64_t reduction,
                          int64_t ignoreIndex, Input totalWeight, Output out) {
  negativeLogLikelihoodBackward(g, gradOutput, self, {g, self, target, weight, ignoreIndex}, reduction, totalWeight,
                                out);
}

extern constexpr Rules aclnnNLLLoss2dBackwardRules = kLikelihoodOfImages;
void aclnnNLLLoss2dBackward(Graph& g, Input gradOutput, Input self, Input target, OptionalInput weight,
                            int64_t reduction, int64_t ignoreIndex, Input totalWeight, Output out) {
  negativeLogLikelihoodBackward(g, gradOutput, self, {g, self, target, weight, ignoreIndex}, reduction, totalWeight,
                                out);
}

extern constexpr Rules aclnnSoftmaxCrossEntropyWithLogitsRules{
    kAccumulated, {rule::dtypes("@inputs @outputs", kSingleOrHalf), rule::rank("features labels", 2)}};
void aclnnSoftmaxCrossEntropyWithLogits(Graph& g, Input features, Input labels, Output loss, Output backprop) {
  require::broadcastsTo(backprop, features, labels);
  require::shapeIs(loss, backprop.shape().part(0, 1));
  if (backprop.empty()) return g.store(g.constant(0, DType::kF32), loss);

  const Value logProbabilities = logSoftmax(broadcastTo(g.loadWide(features), backprop.shape()), 1),
              y = g.loadWide(labels);
  // A class that is ruled out with -inf costs nothing unless it has a label.
  g.store(pick(sum(where(equal(y, 0), 0, -y * logProbabilities), 1), 1, 0), loss);
  g.store(exp(logProbabilities) - y, backprop);
}

extern constexpr Rules aclnnCrossEntropyLossRules = kCrossEntropy;
void aclnnCrossEntropyLoss(Graph& g, Input input, Input target, OptionalInput weightOptional,
                           OptionalText reductionOptional, int64_t ignoreIndex, double labelSmoothing,
                           double /*lseSquareScaleForZloss*/, bool /*returnZloss*/, Output lossOut, Output logProbOut,
                           OptionalOutput zlossOut, OptionalOutput lseForZlossOut) {
  require::sameShape(logProbOut, input);
  const Labels labels(g, input, target, weightOptional, ignoreIndex);
  const double share = smoothedShare(labelSmoothing, input);

  const Value logProbabilities = input.empty() ? g.loadWide(input) : logSoftmax(g.loadWide(input), 1);
  Value losses = labels.losses(logProbabilities);
  if (share > 0) {
    const Value all = pick(sum(logProbabilities * labels.classWeights, 1), 1, 0);
    losses = (1 - labelSmoothing) * losses - where(labels.counted, share * all, 0);
  }
  storeLoss(losses, namedReduction(reductionOptional), totalOf(labels.weights), lossOut);
  g.store(logProbabilities, logProbOut);
  // With a scale of 0 there is no z-loss, and nothing for its gradient to keep.
  g.store(g.constant(0, DType::kF32), zlossOut);
  g.store(g.constant(0, DType::kF32), lseForZlossOut);
}

extern constexpr Rules aclnnCrossEntropyLossGradRules{
    kAccumulated, {rule::like(kCrossEntropy), rule::oneOf("labelSmoothing", {0}).on(kChips)}};
void aclnnCrossEntropyLossGrad(Graph& g, Input gradLoss, Input logProb, Input target, OptionalInput weightOptional,
                               OptionalInput /*gradZlossOptional*/, OptionalInput /*lseForZlossOptional*/,
                               OptionalText reductionOptional, int64_t ignoreIndex, double labelSmoothing,
                               double /*lseSquareScaleForZloss*/, Output out) {
  require::sameShape(out, logProb);
  const Labels labels(g, logProb, target, weightOptional, ignoreIndex);
  const double share = smoothedShare(labelSmoothing, logProb);

  const Value grad = labels.loadGradient(gradLoss, namedReduction(reductionOptional), totalOf(labels.weights));
  Value byLogProbability = labels.gradient(grad * (1 - labelSmoothing), DType::kF32);
  if (share > 0)
    byLogProbability = byLogProbability - unsqueeze(where(labels.counted, grad * share, 0), 1) * labels.classWeights;
  g.store(byLogProbability - exp(g.loadWide(logProb)) * sum(byLogProbability, 1), out);
}

extern constexpr Rules aclnnMultilabelMarginLossRules{
    kAccumulated,
    {rule::dtypes("self out", kSingleOrHalf), rule::dtypes("target", kIndices),
     rule::dtypes("isTarget", kSingleOrHalf | kIndices), rule::ranks("self", 0, 2), kNoneMeanOrSum}};
void aclnnMultilabelMarginLoss(Graph& g, Input self, Input target, int64_t reduction, Output out, Output isTarget) {
  if (g.chip() == Chip::k910B) require::within("the number of elements of self", self.count(), 0, 100000);
  if (self.count() != 1 || target.count() != 1) require::sameShape(target, self);
  if (!self.empty() || !isTarget.empty()) require::sameShape(isTarget, target);
  const Shape shape{self.rank() == 2 ? self.shape()[0] : 1, self.rank() == 0 ? 1 : self.shape()[self.rank() - 1]};
  if (shape[1] == 0) refuse("self has shape {}, but must have at least one class", self.shape());

  // A sample's labels end at its first negative one.
  const Value x = reshape(g.loadWide(self), shape), labels = reshape(g.load(target), shape);
  const Value listed = scan(FOOTHILL_REDUCTION_MIN, labels, 1) >= 0, places = where(listed, labels, 0);
  const Value marked =
      scatter(full(g, shape, 0, DType::kF32), 1, places, cast(listed, DType::kF32), FOOTHILL_REDUCE_MAX);
  const Value shortfalls = maximum(1 - unsqueeze(gather(x, 1, places), 2) + unsqueeze(x, 1), 0);
  const Value sums =
      sum(where(unsqueeze(listed, 2) & unsqueeze(equal(marked, 0), 1), shortfalls, 0), Axes::range(1, 3));
  storeLoss(flatten(sums) / shape[1], LossReduction{reduction}, shape[0], out);
  g.store(reshape(marked, isTarget.shape()), isTarget);
}

}  // namespace foothill::ops
