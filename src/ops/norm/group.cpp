#include <string_view>

#include "ops/norm/normalisation.h"

namespace foothill::ops {
namespace {

constexpr Rules kGrouped{kAccumulated, {kAllFloating, rule::range("N C HxW", 0), rule::range("group", 1)}};

// The input as [N, group, the channels of a group, HxW].
struct ChannelGroups {
  ChannelGroups(Input input, int64_t batch, int64_t channels, int64_t area, int64_t groups) {
    if (channels % groups != 0) refuse("C is {}, but must be a multiple of group, {}", channels, groups);
    shape = {batch, groups, channels / groups, area};
    if (elementCount(shape) != input.count()) {
      refuse("{} has shape {}, but N, C and HxW are {}", input.name(), input.shape(),
             Dims(Shape{batch, channels, area}));
    }
  }

  Shape perChannel() const { return {1, shape[1], shape[2], 1}; }
  Shape perGroup() const { return {shape[0], shape[1], 1, 1}; }

  Shape shape;
};

}  // namespace

extern constexpr Rules aclnnGroupNormRules{kAccumulated,
                                           {rule::like(kGrouped), rule::sameDType("self out"),
                                            rule::ranks("self", 2, kMaxRank), rule::above("eps", 0).on(kChips)}};
void aclnnGroupNorm(Graph& g, Input self, OptionalInput gamma, OptionalInput beta, int64_t N, int64_t C, int64_t HxW,
                    int64_t group, double eps, Output out, Output meanOut, Output rstdOut) {
  requireShapeKept(self, out);
  const ChannelGroups groups(self, N, C, HxW, group);
  if (self.shape().part(0, 2) != Shape{N, C}) refuse("self has shape {}, but N is {} and C {}", self.shape(), N, C);
  const Value x = reshape(gamma || beta ? g.loadWide(self) : g.load(self), groups.shape);
  const Normalised unit = layerNorm(x, 2, {}, {}, eps);
  const Value y = affine(unit.values, loadShaped(g, gamma, groups.perChannel(), x.dtype()),
                         loadShaped(g, beta, groups.perChannel(), x.dtype()));
  g.store(reshape(y, out.shape()), out);
  storeShaped(unit.mean, meanOut);
  storeShaped(unit.reciprocalDeviation, rstdOut);
}

extern constexpr Rules aclnnGroupNormBackwardRules{kAccumulated,
                                                   {rule::like(kGrouped), rule::sameDType("input gradInput")}};
void aclnnGroupNormBackward(Graph& g, Input gradOut, Input input, Input mean, Input rstd, OptionalInput gamma,
                            int64_t N, int64_t C, int64_t HxW, int64_t group, BoolArray outputMask,
                            OptionalOutput gradInput, OptionalOutput gradGammaOut, OptionalOutput gradBetaOut) {
  const auto [ofInput, ofGamma, ofBeta] = outputsIf(outputMask, gradInput, gradGammaOut, gradBetaOut);
  requireShapeKept(input, ofInput);
  const ChannelGroups groups(input, N, C, HxW, group);
  const DType dtype = widened(input.dtype());
  const Value grad = loadShaped(g, gradOut, groups.shape, dtype);
  const Value centred = loadShaped(g, input, groups.shape, dtype) - loadShaped(g, mean, groups.perGroup(), dtype);
  const Value scale = loadShaped(g, rstd, groups.perGroup(), dtype);

  const Value weight = loadShaped(g, gamma, groups.perChannel(), dtype);
  // A sum for each channel of each sample serves two gradients. No pixels give none, whatever the statistics hold.
  const Value unitSum = HxW == 0 ? sum(grad, 3) : sum(grad * centred, 3) * scale;
  storeShaped(sum(unitSum, 0), ofGamma);
  storeShaped(sum(grad, Axes::only(0) | Axes::only(3)), ofBeta);

  const Value weighted = affine(grad, weight, {});
  const Value slope = foothill::mean(affine(unitSum, weight, {}), Axes::only(2)) * scale / HxW;
  const Value level = moments(weighted, Axes::range(2, 4)).mean;
  storeShaped((weighted - affine(centred, settled(slope, dtype), settled(level, dtype))) * scale, ofInput);
}

extern constexpr Rules aclnnInstanceNormRules{
    kAccumulated,
    {rule::dtypes("@inputs @outputs", {.any = kFloats, .chips = DTypeSet{DType::kF16, DType::kF32}}),
     rule::sameDType("x y"), rule::rank("x", 4), rule::words("dataFormat", "NCHW NHWC")}};
void aclnnInstanceNorm(Graph& g, Input x, Input gamma, Input beta, Text dataFormat, double eps, Output y, Output mean,
                       Output variance) {
  requireShapeKept(x, y);
  const std::string_view layout = dataFormat;
  if (layout.empty()) refuse("dataFormat is empty, but must be NCHW or NHWC");
  const Axes area = layout == "NCHW" ? Axes::range(2, 4) : Axes::range(1, 3);
  const Shape perChannel = reduced(x.shape(), area | Axes::only(0), true);
  const Moments found = moments(g.load(x), area);
  const Value scale = loadShaped(g, gamma, perChannel, DType::kF64) / sqrt(found.variance + eps);
  g.store(standardised(g.loadWide(x), found.mean, scale, loadShaped(g, beta, perChannel, DType::kF64)), y);
  storeShaped(found.mean, mean);
  storeShaped(found.variance, variance);
}

}  // namespace foothill::ops
