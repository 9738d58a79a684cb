#include "ops/norm/channels.h"

namespace foothill::ops {
namespace {

// What saveInvstd holds there, whatever its name says.
bool savesVariance(const Graph& g) { return g.chip() == Chip::k910B; }

}  // namespace

extern constexpr Rules aclnnBatchNormRules{
    kAccumulated,
    {kAllFloating, rule::sameDType("input output"), kHasChannels,
     rule::formats("input", {ACL_FORMAT_NCHW, ACL_FORMAT_NHWC}).atRank(4).on(k910B),
     rule::rank("weight bias", 1).on(kChips)}};
void aclnnBatchNorm(Graph& g, Input input, OptionalInput weight, OptionalInput bias, OptionalOutput runningMean,
                    OptionalOutput runningVar, bool training, double momentum, double eps, Output output,
                    OptionalOutput saveMean, OptionalOutput saveInvstd) {
  const Channels channels(g, input, output);
  const Moments used = training ? moments(g.load(input), channels.others)
                                : Moments{channels.load(runningMean, 0), channels.load(runningVar, 1)};
  const Value scale = rsqrt(used.variance + eps);
  g.store(channels.normalised(used.mean, scale, weight, bias), output);
  // Outside training, a caller may decline these with empty tensors.
  const auto wanted = [&](Output out) { return out && out.empty() && !training ? Operand() : out; };
  storeShaped(used.mean, wanted(saveMean));
  storeShaped(savesVariance(g) ? used.variance : scale, wanted(saveInvstd));
  if (!training || input.empty()) return;
  const auto samples = static_cast<double>(channels.samples());
  channels.update(runningMean, used.mean, momentum);
  channels.update(runningVar, used.variance * samples / (samples - 1), momentum);
}

extern constexpr Rules aclnnBatchNormBackwardRules{kAccumulated,
                                                   {kAllFloating, rule::sameDType("input gradInput"), kHasChannels}};
void aclnnBatchNormBackward(Graph& g, Input gradOut, Input input, OptionalInput weight, OptionalInput runningMean,
                            OptionalInput runningVar, OptionalInput saveMean, OptionalInput saveInvstd, bool training,
                            double eps, BoolArray outputMask, OptionalOutput gradInput, OptionalOutput gradWeight,
                            OptionalOutput gradBias) {
  const auto [ofInput, ofWeight, ofBias] = outputsIf(outputMask, gradInput, gradWeight, gradBias);
  const Channels channels(g, input, ofInput);
  if (training && !(saveMean && saveInvstd))
    fail(kStatusNull, "saveMean or saveInvstd is null, but training needs both");
  const Value spread = channels.load(training ? saveInvstd : runningVar, 1);
  const Value scale = training && !savesVariance(g) ? spread : rsqrt(spread + eps);
  const Value mean = channels.load(training ? saveMean : runningMean, 0);

  require::sameShape(gradOut, input);
  if (training && !input.empty()) {
    const auto perSet = [&](Value each) { return each ? reshape(each, Shape{1, each.count(), 1, 1}) : each; };
    const NormalisedSets sets{channels.asSets(g.load(input)), perSet(scale), perSet(mean),
                              perSet(channels.load(weight))};
    const NormGradients found = normGradients(channels.asSets(g.load(gradOut)), sets, WeightsBy::kParts, input.dtype());
    storeShaped(sum(found.ofWeight, 2), ofWeight);
    storeShaped(sum(found.ofBias, 2), ofBias);
    return g.store(channels.fromSets(found.ofInput), ofInput);
  }
  // No samples give no gradient, whatever the statistics hold.
  const Value grad = channels.gradient(gradOut), gradSum = sum(grad, channels.others);
  storeShaped(input.empty() ? gradSum : sum(grad * (channels.x() - mean), channels.others) * scale, ofWeight);
  storeShaped(gradSum, ofBias);
  g.store(grad * settled(affine(scale, channels.load(weight), {}), grad.dtype()), ofInput);
}

}  // namespace foothill::ops
