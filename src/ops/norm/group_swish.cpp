// Group normalisation with an activation after it.
#include "ops/common/codes.h"
#include "ops/norm/channel_groups.h"

namespace foothill::ops {
namespace {

constexpr Rules kSwishOfGroups{
    kAccumulated,
    {rule::dtypes("@inputs @outputs", kSingleOrHalf), rule::sameDType("self x dy out yOut dxOut"),
     rule::sameDType("gamma beta").on(kChips), rule::ranks("self x", 2, kMaxRank), rule::range("group numGroups", 1),
     rule::notEmpty("self x").on(k910B), rule::sameDType("self x meanOut rstdOut").on(k910B)}};

}  // namespace

extern constexpr Rules aclnnGroupNormSwishRules{
    kAccumulated,
    {rule::like(kSwishOfGroups), rule::words("dataFormat", "NCHW"), rule::sameDType("x gamma").on(k910B)}};
void aclnnGroupNormSwish(Graph& g, Input x, OptionalInput gamma, OptionalInput beta, int64_t numGroups,
                         OptionalText /*dataFormat*/, double eps, bool activateSwish, double swishScale, Output yOut,
                         Output meanOut, Output rstdOut) {
  requireShapeKept(x, yOut);
  const Value y = ChannelGroups(x, numGroups).normalised(g.loadWide(x), gamma, beta, eps, meanOut, rstdOut);
  if (!activateSwish) return g.store(y, yOut);
  g.store(swishScale == 1 ? silu(y) : y * sigmoid(y * swishScale), yOut);
}

extern constexpr Rules aclnnGroupNormSwishGradRules = aclnnGroupNormSwishRules;
void aclnnGroupNormSwishGrad(Graph& g, Input dy, Input mean, Input rstd, Input x, Input gamma, Input beta,
                             int64_t numGroups, OptionalText /*dataFormat*/, double swishScale, bool dgammaIsRequire,
                             bool dbetaIsRequire, Output dxOut, OptionalOutput dgammaOut, OptionalOutput dbetaOut) {
  for (const Operand* each : {&dy, &dxOut}) requireShapeKept(x, *each);
  const ChannelGroups groups(x, numGroups);
  if (g.chip() == Chip::k910B) require::within("the number of channels in a group", x.shape()[1] / numGroups, 1, 4000);
  const NormalisedSets sets = groups.sets(g, x, mean, rstd, gamma);
  const Value exponent = groups.weighted((wide(sets.x) - sets.mean) * sets.scale, gamma, beta) * swishScale;
  const Value share = sigmoid(exponent);
  const Value grad = loadShaped(g, dy, groups.shape(), DType::kF32) * share * (1 + exponent * (1 - share));
  storeShaped(
      ChannelGroups::gradient(grad, sets, outputIf(dgammaIsRequire, dgammaOut), outputIf(dbetaIsRequire, dbetaOut)),
      dxOut);
}

extern constexpr Rules aclnnGroupNormSiluV2Rules{kAccumulated,
                                                 {rule::like(kSwishOfGroups), rule::above("eps", 0).on(k910B)}};
void aclnnGroupNormSiluV2(Graph& g, Input self, OptionalInput gamma, OptionalInput beta, int64_t group, double eps,
                          bool activateSilu, Output out, Output meanOut, Output rstdOut) {
  if (g.chip() == Chip::k910B) require::dtypeBeside(gamma ? gamma : beta, {self.dtype(), DType::kF32}, self);
  aclnnGroupNormSwish(g, self, gamma, beta, group, nullptr, eps, activateSilu, 1, out, meanOut, rstdOut);
}

extern constexpr Rules aclnnGroupNormSiluRules = aclnnGroupNormSiluV2Rules;
void aclnnGroupNormSilu(Graph& g, Input self, OptionalInput gamma, OptionalInput beta, int64_t group, double eps,
                        Output out, Output meanOut, Output rstdOut) {
  aclnnGroupNormSiluV2(g, self, gamma, beta, group, eps, true, out, meanOut, rstdOut);
}

}  // namespace foothill::ops
