#include <string_view>

#include "ops/norm/channel_groups.h"

namespace foothill::ops {
namespace {

constexpr Rules kGrouped{kAccumulated, {kAllFloating, rule::range("N C HxW", 0), rule::range("group", 1)}};

}  // namespace

extern constexpr Rules aclnnGroupNormRules{kAccumulated,
                                           {rule::like(kGrouped), rule::sameDType("self out"),
                                            rule::ranks("self", 2, kMaxRank), rule::above("eps", 0).on(kChips)}};
void aclnnGroupNorm(Graph& g, Input self, OptionalInput gamma, OptionalInput beta, int64_t N, int64_t C, int64_t HxW,
                    int64_t group, double eps, Output out, Output meanOut, Output rstdOut) {
  requireShapeKept(self, out);
  const ChannelGroups groups(self, N, C, HxW, group);
  if (self.shape().part(0, 2) != Shape{N, C}) refuse("self has shape {}, but N is {} and C {}", self.shape(), N, C);
  g.store(groups.normalised(gamma || beta ? g.loadWide(self) : g.load(self), gamma, beta, eps, meanOut, rstdOut), out);
}

extern constexpr Rules aclnnGroupNormBackwardRules{kAccumulated,
                                                   {rule::like(kGrouped), rule::sameDType("input gradInput")}};
void aclnnGroupNormBackward(Graph& g, Input gradOut, Input input, Input mean, Input rstd, OptionalInput gamma,
                            int64_t N, int64_t C, int64_t HxW, int64_t group, BoolArray outputMask,
                            OptionalOutput gradInput, OptionalOutput gradGammaOut, OptionalOutput gradBetaOut) {
  const auto [ofInput, ofGamma, ofBeta] = outputsIf(outputMask, gradInput, gradGammaOut, gradBetaOut);
  requireShapeKept(input, ofInput);
  const ChannelGroups groups(input, N, C, HxW, group);
  const Value grad = loadShaped(g, gradOut, groups.shape(), gradOut.dtype());
  storeShaped(ChannelGroups::gradient(grad, groups.sets(g, input, mean, rstd, gamma), ofGamma, ofBeta), ofInput);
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
