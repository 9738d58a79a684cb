// Batch normalisation in steps, between which several devices exchange their statistics.
#include "ops/norm/channels.h"

namespace foothill::ops {
namespace {

// How many samples each device has, as a column.
Value loadCounts(Graph& g, Input counts, DType dtype) { return unsqueeze(flatten(g.load(counts, dtype)), 1); }

}  // namespace

extern constexpr Rules aclnnBatchNormStatsRules{kAccumulated, {kAllFloating, kHasChannels}};
void aclnnBatchNormStats(Graph& g, Input input, double eps, Output mean, Output invstd) {
  const Channels channels(g, input, {});
  const Moments found = moments(g.load(input), channels.others);
  storeShaped(found.mean, mean);
  storeShaped(rsqrt(found.variance + eps), invstd);
}

extern constexpr Rules aclnnBatchNormReduceRules{kAccumulated, {kAllFloating, rule::ranks("x", 2, kMaxRank)}};
void aclnnBatchNormReduce(Graph& g, Input x, Output sum, Output squareSum) {
  const Channels channels(g, x, {});
  storeShaped(foothill::sum(channels.x(), channels.others), sum);
  storeShaped(foothill::sum(square(channels.x()), channels.others), squareSum);
}

extern constexpr Rules aclnnBatchNormGatherStatsWithCountsRules{
    kAccumulated,
    {rule::dtypes("input mean invstd @outputs", kStatisticTypes), rule::dtypes("counts", kFloats | kIndices),
     kHasChannels}};
void aclnnBatchNormGatherStatsWithCounts(Graph& g, Input input, Input mean, Input invstd, OptionalOutput runningMean,
                                         OptionalOutput runningVar, double momentum, double eps, Input counts,
                                         Output meanAll, Output invstdAll) {
  const Channels channels(g, input, {});
  const Value samples = loadCounts(g, counts, channels.dtype());
  const Shape perDevice{samples.count(), elementCount(channels.shape)};
  // A device without samples has no statistics.
  const auto weightedSum = [&](Value each) { return sum(where(samples > 0, each * samples, 0), 0); };
  const Value means = loadShaped(g, mean, perDevice, channels.dtype());
  const Value variances = 1 / square(loadShaped(g, invstd, perDevice, channels.dtype())) - eps;
  const Value total = sum(samples, 0);
  // The second step recovers what the first one rounded away, so that equal means stay as they are.
  const Value rough = weightedSum(means) / total;
  const Value centre = rough + weightedSum(means - rough) / total;
  const Value squares = weightedSum(variances + square(means - centre));
  storeShaped(centre, meanAll);
  storeShaped(rsqrt(squares / total + eps), invstdAll);
  channels.update(runningMean, reshape(centre, channels.shape), momentum);
  channels.update(runningVar, reshape(squares / (total - 1), channels.shape), momentum);
}

extern constexpr Rules aclnnSyncBatchNormGatherStatsRules{
    kAccumulated,
    {rule::dtypes("totalSum totalSquareSum @outputs", kStatisticTypes),
     rule::dtypes("sampleCount", {.any = kIndices, .chips = {DType::kI32}}), rule::rank("totalSum", 2)}};
void aclnnSyncBatchNormGatherStats(Graph& g, Input totalSum, Input totalSquareSum, Input sampleCount, Output mean,
                                   Output variance, float momentum, float eps, Output batchMean, Output batchInvstd) {
  require::sameShape(totalSquareSum, totalSum);
  const Value total = sum(loadShaped(g, sampleCount, Shape{totalSum.shape()[0], 1}, DType::kF64), 0);
  const Value centre = sum(g.load(totalSum, DType::kF64), 0) / total;
  // The sums have been rounded, so the difference can fall below 0.
  const Value spread = maximum(sum(g.load(totalSquareSum, DType::kF64), 0) / total - square(centre), 0);
  const auto update = [&](Output running, Value found) {
    storeShaped(loadShaped(g, running, found.shape(), DType::kF64) * (1.0 - momentum) + found * momentum, running);
  };
  storeShaped(centre, batchMean);
  storeShaped(rsqrt(spread + eps), batchInvstd);
  update(mean, centre);
  update(variance, spread * total / (total - 1));
}

extern constexpr Rules aclnnBatchNormElemtRules{
    kAccumulated, {kAllFloating, rule::sameDType("input output"), kHasChannels, rule::range("eps", 0)}};
void aclnnBatchNormElemt(Graph& g, Input input, OptionalInput weight, OptionalInput bias, Input mean, Input invstd,
                         double /*eps*/, Output output) {
  const Channels channels(g, input, output);
  g.store(channels.normalised(channels.load(mean), channels.load(invstd), weight, bias), output);
}

extern constexpr Rules aclnnBatchNormReduceBackwardRules{kAccumulated, {kAllFloating, kHasChannels}};
void aclnnBatchNormReduceBackward(Graph& g, Input gradOut, Input input, Input mean, Input invstd, OptionalInput weight,
                                  bool inputG, bool weightG, bool biasG, OptionalOutput sumDy, OptionalOutput sumDyXmu,
                                  OptionalOutput gradWeight, OptionalOutput gradBias) {
  const Channels channels(g, input, {});
  if (weight) requireElementsFor(weight, channels.shape);
  const Value grad = channels.gradient(gradOut);
  const Value gradSum = sum(grad, channels.others);
  const Value centredSum = sum(grad * (channels.x() - channels.load(mean)), channels.others);
  storeShaped(gradSum, outputIf(inputG, sumDy));
  storeShaped(centredSum, outputIf(inputG, sumDyXmu));
  storeShaped(centredSum * channels.load(invstd), outputIf(weightG, gradWeight));
  storeShaped(gradSum, outputIf(biasG, gradBias));
}

extern constexpr Rules aclnnBatchNormElemtBackwardRules{
    kAccumulated,
    {rule::dtypes("gradOut input mean invstd weight sumDy sumDyXmu gradInput", kStatisticTypes),
     rule::dtypes("counter", kFloats | kIndices), rule::sameDType("input gradInput"), kHasChannels}};
void aclnnBatchNormElemtBackward(Graph& g, Input gradOut, Input input, Input mean, Input invstd, OptionalInput weight,
                                 Input sumDy, Input sumDyXmu, Input counter, Output gradInput) {
  const Channels channels(g, input, gradInput);
  const Value total = reshape(sum(loadCounts(g, counter, channels.dtype()), 0), {});
  const Value scale = channels.load(invstd);
  const Value along = affine(channels.x() - channels.load(mean), square(scale) * channels.load(sumDyXmu) / total,
                             channels.load(sumDy) / total);
  g.store((channels.gradient(gradOut) - along) * affine(scale, channels.load(weight), {}), gradInput);
}

}  // namespace foothill::ops
