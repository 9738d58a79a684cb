#include <string_view>

#include "ops/common/codes.h"
#include "ops/common/scatter_ranges.h"

namespace foothill::ops {
namespace {

FoothillRounding quantRounding(std::string_view roundMode, DType target) {
  const bool isHiFloat8 = target == DType::kHiFloat8;
  if (!isHiFloat8 && roundMode == "rint") return FOOTHILL_ROUND_EVEN;
  if (isHiFloat8 && roundMode == "round") return FOOTHILL_ROUND_AWAY;
  if (isHiFloat8 && roundMode == "hybrid") return FOOTHILL_ROUND_HYBRID;
  refuse("roundMode is {}, but must be {}, since selfRef has dtype {}", foothill::quoted(roundMode),
         isHiFloat8 ? R"("round" or "hybrid")" : R"("rint")", target);
}

// One F32 for each channel, from a tensor of any shape.
Value perChannel(Graph& g, Input parameter, Input updates) {
  const int64_t channels = updates.shape()[updates.rank() - 1];
  parameter.checkRank();
  if (parameter.count() != channels) {
    refuse("{} has shape {}, but must have {} elements, the last extent of updates", parameter.name(),
           parameter.shape(), channels);
  }
  return g.cast(flatten(g.load(parameter)), DType::kF32);
}

constexpr Rules kQuantScatterRules{
    kExact,
    {rule::dtypes("indices", kIndices), rule::dtypes("updates", kHalves),
     rule::dtypes("quantScales", {DType::kF32, DType::kBF16}),
     rule::dtypes("quantZeroPoints", {DType::kI32, DType::kBF16}), rule::oneOf("reduction", {1})}};

}  // namespace

extern constexpr Rules aclnnInplaceQuantScatterV2Rules{
    kExact, {rule::dtypes("selfRef", kFloat8 | DTypeSet{DType::kI8}), rule::like(kQuantScatterRules)}, k910B};

void aclnnInplaceQuantScatterV2(Graph& g, Output selfRef, Input indices, Input updates, Input quantScales,
                                OptionalInput quantZeroPoints, int64_t axis, int64_t quantAxis, int64_t /*reduction*/,
                                Text roundMode) {
  const bool ofF16 = updates.dtype() == DType::kF16;
  require::dtypeBeside(quantScales, {ofF16 ? DType::kF32 : DType::kBF16}, updates);
  require::dtypeBeside(quantZeroPoints, {ofF16 ? DType::kI32 : DType::kBF16}, updates);
  require::equalRank(updates, selfRef);
  const FoothillRounding rounding = quantRounding(roundMode, selfRef.dtype());
  if (selfRef.empty() || indices.empty() || updates.empty()) return;

  const int channelAxis = selfRef.rank() - 1;
  const int alongAxis = rangeAxis(selfRef, axis, 3, kMaxRank, channelAxis - 1);
  if (quantAxis != -1 && quantAxis != channelAxis) {
    refuse("quantAxis is {}, but must be the last axis, -1 or {}", quantAxis, channelAxis);
  }
  const Value scales = perChannel(g, quantScales, updates);
  // Adding -0 changes nothing, not even the sign of a zero.
  const Value zeroPoints = quantZeroPoints && !quantZeroPoints.empty()
                               ? perChannel(g, quantZeroPoints, updates)
                               : g.constant(Scalar::ofDouble(-0.0), DType::kF32);
  checkRanges(selfRef, indices, updates, alongAxis);

  const Value codes =
      g.elementwise(FOOTHILL_OP_QUANTIZE, {g.contiguous(updates), scales, zeroPoints}, selfRef.dtype(), {rounding});
  scatterRanges(g, selfRef, indices, codes, alongAxis);
}

extern constexpr Rules aclnnInplaceQuantScatterRules{
    kExact,
    {rule::dtypes("selfRef", {DType::kI8}), rule::like(kQuantScatterRules), rule::rank("selfRef", 3).on(k910B),
     rule::ranks("indices", 0, 1).on(k910B), rule::extent("selfRef", -1, 0, kNoLimit, 32).on(k910B)}};

void aclnnInplaceQuantScatter(Graph& g, Output selfRef, Input indices, Input updates, Input quantScales,
                              OptionalInput quantZeroPoints, int64_t axis, int64_t quantAxis, int64_t reduction) {
  aclnnInplaceQuantScatterV2(g, selfRef, indices, updates, quantScales, quantZeroPoints, axis, quantAxis, reduction,
                             "rint");
}

}  // namespace foothill::ops
